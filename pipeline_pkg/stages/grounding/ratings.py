"""Read the concreteness norms."""

import logging
from pathlib import Path
from typing import Any

from pipeline_pkg.artifacts.grounding import write_concreteness
from pipeline_pkg.formats.grounding.ratings import read_ratings

log = logging.getLogger(__name__)


def run(ratings: Path, norms: Path | None = None, **layout: Any) -> None:
    """`layout` gives the scale and the names of the columns."""
    table = read_ratings(norms, **layout) if norms else {}
    write_concreteness(ratings, table)
    log.info("%d rated words", len(table))
