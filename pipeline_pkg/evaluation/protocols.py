"""The ways to score. docs/commands.md defines them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from statistics import fmean

from pipeline_pkg.core.parse import Constituent, GoldSentence, Parse
from pipeline_pkg.core.punctuation import PUNCTUATION
from pipeline_pkg.core.settings import Predicts, ProtocolName
from pipeline_pkg.core.universal import universal
from pipeline_pkg.core.words import PENN_ESCAPES
from pipeline_pkg.evaluation.scoring import bracket_scores, is_scored, score

Pairs = list[tuple[GoldSentence, Parse]]


@dataclass(frozen=True)
class Protocol:
    name: ProtocolName = "su"
    max_words: int | None = None

    @property
    def is_over_words(self) -> bool:
        """Say whether it takes gold and parses without punctuation, or else over every token."""
        return self.name in ("su", "shi")

    def is_scored(self, gold: GoldSentence) -> bool:
        if self.is_over_words:
            return is_scored(gold.words, self.max_words)
        if self.name == "kim":
            return 3 <= sum(map(is_spelt, gold.words)) <= (self.max_words or 40)
        return self.max_words is None or len(_unpunctuated(gold)) <= self.max_words

    def lengths(self) -> str:
        if self.name == "ud":
            return f"up to {self.max_words} words" if self.max_words else "any length"
        least, most = (2, 20) if self.is_over_words else (3, 40)
        return f"{least} to {self.max_words or most} words"

    def describe(self) -> str:
        meaning = {
            "su": "that of Su et al. (2021), in which UAS is undirected",
            "shi": "that of Su et al. (2021), but F1 counts the whole sentence, as VG-NSL's does",
            "kim": "that of Kim et al. (2019)",
            "ud": "that of CoNLL 2018, with DAS for UAS without punctuation",
        }
        return f"The protocol is {meaning[self.name]}, on sentences of {self.lengths()}."

    def score(
        self, gold: Sequence[GoldSentence], parses: Sequence[Parse], predicts: Predicts = "both"
    ) -> dict[str, float]:
        if self.is_over_words:
            return score(gold, parses, predicts, self.max_words, with_whole=self.name == "shi")
        pairs = [pair for pair in zip(gold, parses, strict=True) if self.is_scored(pair[0])]
        if self.name == "kim":
            return _kim(pairs) if pairs and predicts != "dependencies" else {}
        return _ud(pairs) if pairs and predicts != "constituents" else {}


def is_spelt(token: str) -> bool:
    return any(map(str.isalnum, token)) and token not in PENN_ESCAPES.values()


def _kim(pairs: Pairs) -> dict[str, float]:
    sides: tuple[list[list[Constituent]], ...] = ([], [])
    for gold, parse in pairs:
        before = [0, *accumulate(map(is_spelt, gold.words))]
        for side, nodes in zip(sides, (gold.constituents or [], parse.constituents), strict=True):
            spans = [Constituent(before[node.start], before[node.end]) for node in nodes]
            side.append([Constituent(0, before[-1]), *spans])
    return bracket_scores(sides[0], sides[1])


def _ud(pairs: Pairs) -> dict[str, float]:
    hits: dict[str, list[bool]] = defaultdict(list)
    for gold, parse in pairs:
        attached = [a == b for a, b in zip(gold.heads or [], parse.heads, strict=True)]
        hits["uas"] += attached
        if parse.relations and parse.tags:
            relations = zip(attached, gold.relations or [], parse.relations, strict=True)
            hits["las"] += [right and universal(a) == universal(b) for right, a, b in relations]
            hits["upos"] += [a == b for a, b in zip(gold.tags or [], parse.tags, strict=True)]
        if len(words := _unpunctuated(gold)) > 1:
            hits["das"] += [attached[word] for word in words]
    return {measure: 100 * fmean(own) for measure, own in hits.items()}


def _unpunctuated(gold: GoldSentence) -> list[int]:
    return [index for index, tag in enumerate(gold.tags or []) if tag != PUNCTUATION]
