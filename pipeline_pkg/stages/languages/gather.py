"""Join the treebanks' scores."""

import logging
from pathlib import Path

from pipeline_pkg.artifacts.results import LANGUAGE_SCORES

log = logging.getLogger(__name__)


def run(runs: list[Path], scores: Path) -> None:
    LANGUAGE_SCORES.write(scores, (row for path in runs for row in LANGUAGE_SCORES.rows(path)))
    log.info("Joined %d runs", len(runs))
