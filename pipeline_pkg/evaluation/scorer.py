"""Score a split's parses, which leave out punctuation, under any protocol."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from pipeline_pkg.artifacts.parses import read_gold_sentences
from pipeline_pkg.core.parse import Parse
from pipeline_pkg.core.punctuation import attach_punctuation, find_leaves
from pipeline_pkg.core.settings import Predicts
from pipeline_pkg.core.trivial import TRIVIAL, best_binary
from pipeline_pkg.evaluation.protocols import Protocol


class Scorer:
    def __init__(self, protocol: Protocol, gold: Path, whole: Path) -> None:
        self.protocol, self.words = protocol, read_gold_sentences(gold)
        self.gold = self.words if protocol.is_over_words else read_gold_sentences(whole)

    def score(self, parses: Sequence[Parse], predicts: Predicts) -> dict[str, float]:
        widened = [
            attach_punctuation(parse, find_leaves(own.words, gold.words), len(gold.words))
            for parse, own, gold in zip(parses, self.words, self.gold, strict=True)
        ]
        return self.protocol.score(self.gold, widened, predicts)

    @cached_property
    def ceiling(self) -> dict[str, float]:
        return self.score(list(map(best_binary, self.words)), "constituents")

    @cached_property
    def trivial(self) -> dict[str, dict[str, float]]:
        """Score each trivial parser that the gold and the protocol have a measure for."""
        scores = {
            name: self.score([parse(len(own.words)) for own in self.words], predicts)
            for name, (parse, predicts) in TRIVIAL.items()
        }
        return {name: own for name, own in scores.items() if own}
