"""Dice scores, from how often two things occur in the same pair of a corpus."""

from collections.abc import Iterable, Mapping

import numpy as np
from scipy import sparse

Dice = Mapping[tuple[str, str], float]


class _Occurrences:
    """Which items each pair has, on one side."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self._columns: list[int] = []
        self._ends = [0]

    def add(self, items: Iterable[str | None]) -> None:
        distinct = (item for item in dict.fromkeys(items) if item is not None)
        self._columns += (self.numbers.setdefault(item, len(self.numbers)) for item in distinct)
        self._ends.append(len(self._columns))

    def matrix(self) -> sparse.csr_array:
        ones, shape = (
            np.ones(len(self._columns), np.int32),
            (len(self._ends) - 1, len(self.numbers)),
        )
        return sparse.csr_array((ones, self._columns, self._ends), shape)


def count_dice(
    pairs: Iterable[tuple[Iterable[str | None], Iterable[str]]],
    beyond_chance: bool = False,
    least: float = 0,
) -> Dice:
    """Score each word and label that occur together. A pair counts each of them once.

    In a small corpus, any two rare things that meet would score 1. `beyond_chance` therefore takes
    away one meeting, and as many more as chance would give. Only scores above `least` are kept.
    """
    words, labels = _Occurrences(), _Occurrences()
    for left, right in pairs:
        words.add(left)
        labels.add(right)
    if not (words.numbers and labels.numbers):
        return {}
    rows, columns = words.matrix(), labels.matrix()
    together = (rows.T @ columns).tocoo()
    first, second = rows.sum(0)[together.row], columns.sum(0)[together.col]
    chance = 1 + (first - 1) * (second - 1) / rows.shape[0] if beyond_chance else 0
    scores = 2 * (together.data - chance) / (first + second)
    kept = scores > least
    names = (
        np.array(list(side.numbers), object)[numbers[kept]]
        for side, numbers in [(words, together.row), (labels, together.col)]
    )
    return dict(zip(zip(*names, strict=True), scores[kept].tolist(), strict=True))
