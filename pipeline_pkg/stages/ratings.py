"""Read the concreteness norms."""

import logging
from pathlib import Path
from typing import Any

from pipeline_pkg.data.artifacts import RATINGS
from pipeline_pkg.readers.ratings import read_ratings

log = logging.getLogger(__name__)


def run(ratings: Path, norms: Path | None = None, **layout: Any) -> None:
    """`layout` gives the scale and the names of the columns."""
    table = read_ratings(norms, **layout) if norms else {}
    RATINGS.write(ratings, ({"word": word, "concreteness": table[word]} for word in sorted(table)))
    log.info("%d rated words", len(table))
