"""The stage that scores the bundled model as it is shipped."""

import logging
from pathlib import Path

from pipeline_pkg.base.hardware import use_threads
from pipeline_pkg.doc import Sentence
from pipeline_pkg.evaluate.protocols import Protocol
from pipeline_pkg.io.gold import read_gold
from pipeline_pkg.models.pipeline import Pipeline
from pipeline_pkg.store.published import write_measures

log = logging.getLogger(__name__)


def score(model: Path, trees: Path, dependencies: Path, scores: Path) -> None:
    use_threads(1)
    pipeline, gold = Pipeline(model), read_gold(trees, dependencies, punctuation=False, raised=True)
    parses = pipeline.annotate(
        [pipeline.prepare(Sentence.of(s.forms, words=s.words)) for s in gold]
    )
    write_measures(scores, {"bundled": (found := Protocol().score(gold, parses))})
    log.info("%s", found)
