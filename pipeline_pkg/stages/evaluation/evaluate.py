"""Stage 9: score parses against gold."""

import logging
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from pipeline_pkg.artifacts.parses import read_gold_sentences, read_parses
from pipeline_pkg.artifacts.results import SCORES
from pipeline_pkg.core.parse import GoldSentence
from pipeline_pkg.core.settings import Predicts
from pipeline_pkg.evaluation.scoring import is_scored, score

log = logging.getLogger(__name__)


def run(
    runs: list[dict[str, Any]],
    scores: Path,
    parses: Sequence[Path] = (),
    gold: Sequence[Path] = (),
    predicts: Mapping[str, Predicts] | None = None,
) -> None:
    """The three lists are parallel. A run names its experiment, seed, split, decoder and priors.

    `predicts` says, for each experiment, which half of its parses is worth scoring.
    """

    @cache
    def read(path: Path) -> list[GoldSentence]:
        sentences = read_gold_sentences(path)
        scored = sum(is_scored(sentence.words) for sentence in sentences)
        log.info("%s: %d of %d sentences have 2 to 20 words", path, scored, len(sentences))
        return sentences

    rows = [
        labels
        | score(
            read(gold_path), read_parses(path), (predicts or {}).get(labels["experiment"], "both")
        )
        for labels, path, gold_path in zip(runs, parses, gold, strict=True)
    ]
    SCORES.write(scores, rows)
    for row in rows:
        log.info("%s", row)
