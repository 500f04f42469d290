"""The stages that score parses against gold, and that make the best binary trees of it."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from pipeline_pkg.base.settings import Predicts
from pipeline_pkg.doc import Sentence, Tree, restricted, with_tree
from pipeline_pkg.doc.trivial import TRIVIAL, best_binary
from pipeline_pkg.evaluate.protocols import Protocol
from pipeline_pkg.store.results import SCORES
from pipeline_pkg.store.sentences import read_sentences, write_sentences

log = logging.getLogger(__name__)


def oracle(gold: Path, parses: Path) -> None:
    """Write the best possible binary trees. They are a ceiling, and not a parser."""
    write_sentences(parses, ceiling(list(read_sentences(gold))))


def evaluate(
    runs: list[dict[str, Any]],
    predicts: Mapping[str, Predicts],
    protocol: dict[str, Any],
    scores: Path,
    parses: Sequence[Path] = (),
    supervised: Sequence[str] = (),
    **gold: Path,
) -> None:
    """Score the parses of some runs, and the trivial parsers, against each split's `gold`.

    A run names the experiment, seed, split, decoder and priors of each of `parses`. `predicts`
    says which half of an experiment's parses is worth scoring. `supervised` names the experiments
    that have learnt from examples.
    """
    rules, rows = Protocol(**protocol), []
    truth = {split: list(read_sentences(path)) for split, path in gold.items()}
    for run, path in zip(runs, parses, strict=True):
        found = list(read_sentences(path))
        rows.append(run | rules.score(truth[run["split"]], found, predicts[run["experiment"]]))
    for split, sentences in truth.items():
        scored = sum(map(rules.is_scored, sentences))
        log.info("%s: %d of %d sentences have %s", split, scored, len(sentences), rules.lengths())
        for name, (parse, half) in TRIVIAL.items():
            found = [_parsed(sentence, parse(len(sentence.words))) for sentence in sentences]
            if name not in predicts and (measures := rules.score(sentences, found, half)):
                rows.append({"experiment": name, "split": split} | measures)
    rows = [r | {"protocol": rules.name, "supervised": r["experiment"] in supervised} for r in rows]
    SCORES.write(scores, rows)
    for row in [rules.describe(), *rows]:
        log.info("%s", row)


def ceiling(gold: Sequence[Sentence]) -> Iterator[Sentence]:
    return (_parsed(s, best_binary(restricted(s).constituents, len(s.words))) for s in gold)


def _parsed(gold: Sentence, tree: Tree) -> Sentence:
    return with_tree(Sentence.of(gold.forms, words=gold.words, number=gold.number), tree)
