"""The ways to score, and their measures. docs/reference/commands.md defines them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import eq
from typing import Literal

from pipeline_pkg.base.settings import Predicts, ProtocolName
from pipeline_pkg.doc import PUNCTUATION, ROOT, Sentence, restricted
from pipeline_pkg.doc.universal import universal
from pipeline_pkg.doc.words import PENN_ESCAPES

# For each measure, what is right and what that is out of
Tally = dict[str, tuple[float, float]]
_LENGTHS = {"su": (2, 20), "shi": (2, 20), "kim": (3, 40), "ud": (0, None)}
_MEANINGS = {
    "su": "that of Su et al. (2021), in which UAS is undirected",
    "shi": "that of Su et al. (2021), in which UAS is undirected, but F1 counts the whole sentence",
    "kim": "that of Kim et al. (2019)",
    "ud": "that of CoNLL 2018, in which UAS is directed, with DAS for UAS without punctuation",
}


@dataclass(frozen=True)
class Protocol:
    """Which sentences and tokens are scored, and by which measures."""

    name: ProtocolName = "su"
    max_words: int | Literal["all"] | None = None

    @property
    def is_over_words(self) -> bool:
        """Say whether it scores the words that the models see, which leave punctuation out."""
        return self.name in ("su", "shi")

    @property
    def _longest(self) -> int | None:
        return None if self.max_words == "all" else self.max_words or _LENGTHS[self.name][1]

    def tokens_of(self, sentence: Sentence) -> Sequence[int]:
        """Return the places of the tokens that are scored."""
        if self.name == "kim":
            return [index for index, form in enumerate(sentence.forms) if is_spelt(form)]
        return sentence.positions if self.is_over_words else range(len(sentence.tokens))

    def is_scored(self, gold: Sentence) -> bool:
        length = len(unpunctuated(gold) if self.name == "ud" else self.tokens_of(gold))
        return _LENGTHS[self.name][0] <= length <= (self._longest or length)

    def scored(self, sentences: Iterable[Sentence], gold: Iterable[Sentence]) -> list[Sentence]:
        """Return the sentences that are scored, each with only its tokens that are."""
        pairs = zip(sentences, gold, strict=True)
        return [restricted(s, self.tokens_of(s)) for s, truth in pairs if self.is_scored(truth)]

    def lengths(self) -> str:
        least, most = _LENGTHS[self.name][0], self._longest
        if not least:
            return f"up to {most} words" if most else "any length"
        return f"{least} to {most} words" if most else f"{least} words or more"

    def describe(self) -> str:
        return f"The protocol is {_MEANINGS[self.name]}, on sentences of {self.lengths()}."

    def score(
        self, gold: Sequence[Sentence], parses: Sequence[Sentence], predicts: Predicts = "both"
    ) -> dict[str, float]:
        """Return a percentage for each measure that the gold and the parses allow."""
        pairs = zip(self.scored(gold, gold), self.scored(parses, gold), strict=True)
        return percentages(self.tally(*pair, predicts) for pair in pairs)

    def tally(self, gold: Sentence, parse: Sentence, predicts: Predicts = "both") -> Tally:
        """Count one sentence, as `scored` returns it."""
        counts: Tally = {}
        if gold.constituents and self.scores("constituents", predicts):
            # The whole sentence is a free hit, where it counts.
            expected, found, whole = scored_spans(gold), scored_spans(parse), self.name == "shi"
            matched = 2 * (len(expected & found) + whole)
            size = len(expected) + len(found) + 2 * whole
            counts = {
                "corpus_f1": (matched, size),
                "sentence_f1": (matched / size if size else 1, 1),
            }
        if not (gold.has("head") and self.scores("dependencies", predicts)):
            return counts
        heads, length = gold.heads, len(gold.tokens)
        right = list(map(eq, heads, parse.heads))
        if self.is_over_words:
            turned = sum(
                head != ROOT and heads[head] == word for word, head in enumerate(parse.heads)
            )
            return counts | {"das": (sum(right), length), "uas": (sum(right) + turned, length)}
        counts["uas"] = sum(right), length
        if parse.has("deprel"):
            named = map(eq, map(universal, gold.relations), map(universal, parse.relations))
            counts["las"] = sum(map(min, right, named)), length
            counts["upos"] = sum(map(eq, gold.tags, parse.tags)), length
        if len(words := unpunctuated(gold)) > 1:
            counts["das"] = sum(right[word] for word in words), len(words)
        return counts

    def scores(self, half: Predicts, predicts: Predicts = "both") -> bool:
        """Say whether the constituents, or the dependencies, are both predicted and scored."""
        is_scored = {"kim": "constituents", "ud": "dependencies"}.get(self.name, half) == half
        return is_scored and predicts in (half, "both")


def percentages(tallies: Iterable[Tally]) -> dict[str, float]:
    sums: dict[str, list[float]] = defaultdict(lambda: [0, 0])
    for measure, (right, total) in (item for tally in tallies for item in tally.items()):
        sums[measure][0] += right
        sums[measure][1] += total
    return {name: 100 * (right / total if total else 1.0) for name, (right, total) in sums.items()}


def scored_spans(sentence: Sentence) -> set[tuple[int, int]]:
    """Return the unlabelled spans, less single words and the whole sentence."""
    spans = ((node.start, node.end) for node in sentence.constituents)
    return {(start, end) for start, end in spans if 1 < end - start < len(sentence.tokens)}


def is_spelt(token: str) -> bool:
    return any(map(str.isalnum, token)) and token not in PENN_ESCAPES.values()


def unpunctuated(gold: Sentence) -> list[int]:
    return [index for index, token in enumerate(gold.tokens) if token.upos != PUNCTUATION]
