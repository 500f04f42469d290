"""The k best derivations and samples, for any chart that can list the ways to build an item."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cache
from heapq import heappop, heappush
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

# Stands in for the log of zero, which would turn gradients into NaN.
FORBIDDEN = -1e9
Item = tuple[int, ...]
Scores = NDArray[Any]


class Derivation(NamedTuple):
    """One tree. Words are counted from 0."""

    score: float  # less the log partition, this is its log probability
    heads: list[int] | None  # with -1 for the root
    nodes: list[tuple[int, int, int]] | None  # first word, last word and symbol, in preorder


class Forest(ABC):
    """One sentence's filled chart: of sums for `samples`, and otherwise of maxima."""

    top: Item = ()

    @abstractmethod
    def ways(self, item: Item) -> Scores:
        """Return the log score of each way to build an item, with its children's, in any shape.

        Below the top, a term that all the ways share may be left out.
        """

    @abstractmethod
    def children(self, item: Item, way: list[int]) -> list[Item]:
        """Return those of the way at an index of `ways`."""

    @abstractmethod
    def derivation(self, score: float, items: list[Item]) -> Derivation:
        """Read a tree off its items, which are in preorder."""

    def best(self) -> Derivation:
        def way(item: Item, step: int) -> tuple[int, tuple[int, ...]]:
            return int((scores := self.ways(item)).argmax()), scores.shape

        return self.derivation(float(self.ways(self.top).max()), self._walk(way))

    def best_first(self) -> Iterator[Derivation]:
        """Yield every tree. Each departs from an earlier one at one more item (Lawler 1972)."""

        @cache
        def ranked(item: Item) -> tuple[Scores, Scores, tuple[int, ...]]:
            scores = self.ways(item)
            order = np.argsort(-scores.ravel(), kind="stable")
            return scores.ravel()[order], order, scores.shape

        def way(item: Item, step: int) -> tuple[int, tuple[int, ...]]:
            _, order, shape = ranked(item)
            return order[ranks[step] if step < len(ranks) else 0], shape

        # The rank of the way that is taken at each step. Past these, it is the best.
        queue: list[tuple[float, tuple[int, ...]]] = [(-ranked(self.top)[0].item(0), ())]
        while queue and -queue[0][0] > FORBIDDEN / 2:
            cost, ranks = heappop(queue)
            yield self.derivation(-cost, items := self._walk(way))
            for step in range(max(len(ranks) - 1, 0), len(items)):
                *before, rank = (ranks + (0,) * len(items))[: step + 1]
                if len(scores := ranked(items[step])[0]) > rank + 1:
                    loss = scores.item(rank) - scores.item(rank + 1)
                    heappush(queue, (cost + loss, (*before, rank + 1)))

    def samples(self, random: np.random.Generator) -> Iterator[Derivation]:
        @cache
        def summed(item: Item) -> tuple[Scores, Scores, float]:
            scores = self.ways(item)
            sums = np.exp(scores - scores.max()).cumsum()
            return scores, sums, float(scores.max() + np.log(sums[-1]))

        def way(item: Item, step: int) -> tuple[int, tuple[int, ...]]:
            scores, sums, total = summed(item)
            index = int(sums.searchsorted(random.random() * sums[-1], "right"))
            chances.append(scores.item(index) - total)
            return index, scores.shape

        while (total := summed(self.top)[2]) > FORBIDDEN / 2:
            chances: list[float] = []
            items = self._walk(way)
            yield self.derivation(total + sum(chances), items)

    def _walk(self, way: Callable[[Item, int], tuple[int, tuple[int, ...]]]) -> list[Item]:
        items: list[Item] = []
        pending = [self.top]
        while pending:
            index = np.unravel_index(*way(item := pending.pop(), len(items)))
            pending += reversed(self.children(item, list(map(int, index))))
            items.append(item)
        return items
