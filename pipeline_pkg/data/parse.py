"""A sentence's constituents and dependencies."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

ROOT = -1
UNLABELLED = "X"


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

    def spans(self) -> set[tuple[int, int]]:
        return {(node.start, node.end) for node in self.constituents}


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
