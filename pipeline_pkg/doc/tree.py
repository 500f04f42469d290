"""Trees of constituents and of dependencies."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

ROOT = -1
UNLABELLED = "X"
FALLBACK = "FALLBACK"


class Constituent(NamedTuple):
    """The words from `start` up to, and not including, `end`."""

    start: int
    end: int
    label: str = UNLABELLED
    probability: float | None = None


# From all four fields, in half the time of the class itself
constituent: Callable[[Iterable[Any]], Constituent] = partial(tuple.__new__, Constituent)


class Tree(NamedTuple):
    """What a decoder finds: constituents and heads over a sentence's words."""

    constituents: Sequence[Constituent]  # in preorder; each word has one to itself
    heads: Sequence[int]  # each word's head, counted from 0, or ROOT
    head_probabilities: Sequence[float | None] | None = None

    def spans(self) -> set[tuple[int, int]]:
        return {(node.start, node.end) for node in self.constituents}

    def head_of(self, start: int, end: int) -> int:
        """Return a span's first word that depends on nothing inside it. Under mbr, several may."""
        return next(word for word in range(start, end) if not start <= self.heads[word] < end)

    @classmethod
    def flat(cls, length: int) -> "Tree":
        """Return the tree of a sentence that is too short or too long to parse."""
        if not length:
            return cls([], [])
        if length == 1:
            return cls([Constituent(0, 1, UNLABELLED, 1.0)] * 2, [ROOT], [1.0])
        words = [Constituent(word, word + 1) for word in range(length)]
        return cls([Constituent(0, length, FALLBACK), *words], [ROOT, *range(length - 1)])


def heads_of(nodes: Iterable[Sequence[int]], length: int) -> list[int]:
    """Read the dependencies off a lexicalised tree, given as (first, last, head) in preorder."""
    heads = [ROOT] * length
    above: list[tuple[int, int]] = []
    for node in nodes:
        first, last, head = node[:3]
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


def cycle_in(heads: Sequence[int | None]) -> list[int]:
    """Return the words of a cycle, from its first, or none. A head of None is open."""
    seen = {ROOT}
    for start in range(len(heads)):
        path: list[int] = []
        word: int | None = start
        while word is not None and word not in seen:
            seen.add(word)
            path.append(word)
            word = heads[word]
        if word in path:
            cycle = path[path.index(word) :]
            first = cycle.index(min(cycle))
            return cycle[first:] + cycle[:first]
    return []
