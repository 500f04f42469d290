"""A sentence's constituents and dependencies."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

ROOT = -1
UNLABELLED = "X"
FALLBACK = "FALLBACK"


class Constituent(NamedTuple):
    """The words from `start` up to, and not including, `end`."""

    start: int
    end: int
    label: str = UNLABELLED
    probability: float | None = None


@dataclass(frozen=True)
class Parse:
    constituents: list[Constituent]  # in preorder; each word has one of its own
    heads: list[int]  # each word's head, counted from 0, or ROOT
    head_probabilities: Sequence[float | None] | None = None
    # Only the learnt cues give these. `marks` has the word that heads each mark of punctuation.
    tags: list[str] | None = None
    relations: list[str] | None = None
    marks: list[int] | None = None
    mark_probabilities: Sequence[float] | None = None

    def spans(self) -> set[tuple[int, int]]:
        return {(node.start, node.end) for node in self.constituents}

    def head_of(self, start: int, end: int) -> int:
        """Return a span's first word that depends on nothing inside it. Under mbr, several may."""
        return next(word for word in range(start, end) if not start <= self.heads[word] < end)

    def is_fallback(self) -> bool:
        return bool(self.constituents) and self.constituents[0].label == FALLBACK

    @classmethod
    def flat(cls, length: int) -> "Parse":
        """Return the parse of a sentence that is too short or too long for the chart."""
        if not length:
            return cls([], [])
        if length == 1:
            return cls([Constituent(0, 1, UNLABELLED, 1.0)] * 2, [ROOT], [1.0])
        words = [Constituent(word, word + 1) for word in range(length)]
        return cls([Constituent(0, length, FALLBACK), *words], [ROOT, *range(length - 1)])


class GoldSentence(NamedTuple):
    """Either the constituents or the next three are None when their file was not given."""

    words: list[str]
    constituents: list[Constituent] | None = None
    heads: list[int] | None = None
    relations: list[str] | None = None
    tags: list[str] | None = None
    text: str | None = None  # with any multiword tokens in place of their words


def heads_of(nodes: Iterable[Sequence[int]], length: int) -> list[int]:
    """Read the dependencies off a lexicalised tree, given as (first, last, head) in preorder."""
    heads = [ROOT] * length
    above: list[tuple[int, int]] = []
    for first, last, head, *_ in nodes:
        while above and above[-1][0] < first:
            above.pop()
        if above and above[-1][1] != head:
            heads[head] = above[-1][1]
        above.append((last, head))
    return heads


def symbol_labels(nonterminals: int, symbols: int) -> list[str]:
    return [f"N{s}" if s < nonterminals else f"T{s - nonterminals}" for s in range(symbols)]


def column_of(word: int, head: int) -> int:
    """Place a head in a table of [dependent, head], which has the root on its diagonal."""
    return word if head == ROOT else head
