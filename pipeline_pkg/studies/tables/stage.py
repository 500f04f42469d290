"""The stage that writes a table, as Parquet and as Markdown."""

import logging
from collections.abc import Iterable
from pathlib import Path

from pipeline_pkg.base.files import write_lines
from pipeline_pkg.store.published import PUBLISHED
from pipeline_pkg.studies.tables.catalogue import lines_of
from pipeline_pkg.studies.tables.figures import Figures

log = logging.getLogger(__name__)


def write_table(name: str, studies: list[Path], figures: Path, markdown: Path) -> None:
    found = read_figures(studies)
    PUBLISHED.write(figures, found.rows)
    write_lines(markdown, lines_of(name, found))
    log.info("%d figures", len(found.rows))


def read_figures(studies: Iterable[Path]) -> Figures:
    return Figures(row for path in studies for row in PUBLISHED.rows(path))
