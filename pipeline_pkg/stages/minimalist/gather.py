"""Join the Minimalist Grammar experiments' results."""

import logging
from pathlib import Path

from pipeline_pkg.artifacts.minimalist import CURVES, FIGURES

log = logging.getLogger(__name__)


def run(figures: list[Path], curves: list[Path], all_figures: Path, all_curves: Path) -> None:
    FIGURES.write(all_figures, (row for path in figures for row in FIGURES.rows(path)))
    CURVES.write(all_curves, (row for path in curves for row in CURVES.rows(path)))
    log.info("Joined %d results", len(figures))
