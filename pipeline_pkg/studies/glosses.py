"""The stage that scores drafted glosses on held-out ones."""

import logging
from pathlib import Path

from pipeline_pkg.io.reading import read_split
from pipeline_pkg.io.records import Request
from pipeline_pkg.morphology.glossing import held_out_scores
from pipeline_pkg.morphology.stages import FOLDS
from pipeline_pkg.store.published import write_measures

log = logging.getLogger(__name__)


def score(text: Path, scores: Path, format: str | None = None) -> None:
    """Each part of the text is glossed from the rest, as in a run."""
    glossed = [s for s in read_split(Request(text, format)) if any(s.glosses)]
    counts = held_out_scores(glossed, FOLDS)
    shares = {name: 100 * counts[name] / counts["words"] for name in ("drafted", "commonest")}
    write_measures(scores, {name: {"accuracy": share} for name, share in shares.items()})
    log.info("%s", counts)
