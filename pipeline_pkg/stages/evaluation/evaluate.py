"""Stage 9: score parses against gold."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pipeline_pkg.artifacts.parses import read_parses
from pipeline_pkg.artifacts.results import SCORES
from pipeline_pkg.core.settings import Predicts
from pipeline_pkg.evaluation.protocols import Protocol
from pipeline_pkg.evaluation.scorer import Scorer

log = logging.getLogger(__name__)


def run(
    runs: list[dict[str, Any]],
    predicts: Mapping[str, Predicts],
    protocol: dict[str, Any],
    trivial: bool,
    scores: Path,
    parses: Sequence[Path] = (),
    supervised: Sequence[str] = (),
    **gold: list[Path],
) -> None:
    """A run names the experiment, seed, split, decoder and priors of each of `parses`.

    `predicts` says which half of an experiment's parses is worth scoring, and `gold` has each
    split's two files. `trivial` adds rows for the trivial parsers. `supervised` names the
    experiments that have learnt from examples.
    """
    rules = Protocol(**protocol)
    scorers = {split: Scorer(rules, *files) for split, files in gold.items()}
    rows = [
        labels | scorers[labels["split"]].score(read_parses(path), predicts[labels["experiment"]])
        for labels, path in zip(runs, parses, strict=True)
    ]
    for split, scorer in scorers.items():
        scored = sum(map(rules.is_scored, scorer.gold))
        log.info("%s: %d of %d sentences have %s", split, scored, len(scorer.gold), rules.lengths())
        for name, own in scorer.trivial.items() if trivial else ():
            rows += [{"experiment": name, "split": split} | own] * (name not in predicts)
    artifact = SCORES.without("las", "upos", "protocol") if rules.name == "su" else SCORES
    rows = [r | {"protocol": rules.name, "supervised": r["experiment"] in supervised} for r in rows]
    (artifact if supervised else artifact.without("supervised")).write(scores, rows)
    log.info("%s", rules.describe())
    for row in rows:
        log.info("%s", row)
