"""The lexicalised chart of one sentence in log space, for its k best trees and its samples."""

import numpy as np
import torch
from torch import Tensor

from pipeline_pkg.charts.forest import FORBIDDEN, Derivation, Forest, Item, Scores
from pipeline_pkg.charts.lexicalised.scores import Grammar, Potentials
from pipeline_pkg.doc.tree import heads_of

# An item is one of these, its first and last word, its head or else its governor, and its symbol.
_PHRASE, _DEPENDENT = 0, 1


class LexicalisedForest(Forest):
    @torch.no_grad()
    def __init__(self, grammar: Grammar, potentials: Potentials, index: int, best: bool) -> None:
        def own(table: Tensor) -> Tensor:
            return table[index].cpu().double().clamp(min=FORBIDDEN)

        one = grammar._replace(rows=grammar.rows[index])
        self._rules = one.rule_tensor().cpu().double().clamp(min=FORBIDDEN)
        self._root, self._emission = own(grammar.root), own(grammar.emission)
        self._extra = Potentials._make(map(own, potentials))
        n, self._count = self._root.shape
        symbols = self._emission.shape[1]
        # [first, last, head, symbol], with the head word not yet emitted
        self.cells = torch.full((n, n, n, symbols), FORBIDDEN, dtype=torch.float64)
        # [first, last, governor, C], with the span's own head emitted and summed out
        self.dependents = torch.full_like(self.cells, FORBIDDEN)
        for word in range(n):
            self.cells[word, word, word, self._count :] = 0
        for width in range(n):
            for first in range(n - width):
                self._fill(first, first + width, best)

    def ways(self, item: Item) -> Scores:
        if not item:
            whole = self.cells[0, -1, :, : self._count]
            return (whole + self._root + self._extra.root[:, None]).numpy()
        kind, first, last, head, symbol = item
        if kind == _DEPENDENT:
            return self._emitted(first, last)[head, :, symbol].numpy()
        if first == last:
            return np.zeros(1)
        # [split, B, C]
        child, other = (part[:, head - first] for part in self._splits(first, last))
        sides = (torch.arange(first, last) >= head).long()
        return (child[..., None] + other[:, None] + self._rules[head, symbol, sides]).numpy()

    def children(self, item: Item, way: list[int]) -> list[Item]:
        if not item:
            return [(_PHRASE, 0, len(self.cells) - 1, *way)]
        kind, first, last, head, symbol = item
        if kind == _DEPENDENT:
            return [(_PHRASE, first, last, first + way[0], symbol)]
        if first == last:
            return []
        split, b, c = first + way[0], *way[1:]
        if head <= split:
            return [(_PHRASE, first, split, head, b), (_DEPENDENT, split + 1, last, head, c)]
        return [(_DEPENDENT, first, split, head, c), (_PHRASE, split + 1, last, head, b)]

    def derivation(self, score: float, items: list[Item]) -> Derivation:
        nodes = [item[1:] for item in items[1:] if item[0] == _PHRASE]
        labelled = [(first, last, symbol) for first, last, _, symbol in nodes]
        return Derivation(score, heads_of(nodes, len(self.cells)), labelled)

    def _fill(self, first: int, last: int, best: bool) -> None:
        if first < last:
            heads, (child, other) = slice(first, last + 1), self._splits(first, last)
            is_after = torch.arange(first, last)[:, None] >= torch.arange(first, last + 1)
            on_side = FORBIDDEN * torch.stack([is_after, ~is_after], -1)[..., None]
            # [split, head, side, B, C], of which the splits go before the rules come in
            pairs = (child[:, :, None] + on_side)[..., None] + other[:, :, None, None]
            built = _over(_over(pairs, 0, best)[:, None] + self._rules[heads], (2, 3, 4), best)
            built += self._extra.span[first, last, heads, None]
            self.cells[first, last, heads, : self._count] = built
        self.dependents[first, last] = _over(self._emitted(first, last), 1, best)

    def _splits(self, first: int, last: int) -> tuple[Tensor, Tensor]:
        """Return the head child's scores and the dependent's, each [split, head, symbol]."""
        split, head = torch.arange(first, last)[:, None], torch.arange(first, last + 1)
        is_after = head <= split
        start, end = torch.where(is_after, split + 1, first), torch.where(is_after, last, split)
        valence = torch.where(is_after, first < head, head < last).long()
        child = self.cells[
            torch.where(is_after, first, split + 1), torch.where(is_after, split, last), head
        ]
        attachment = self._extra.dependent[head, start, end, valence]
        return child, self.dependents[start, end, head] + attachment[..., None]

    def _emitted(self, first: int, last: int) -> Tensor:
        """Return [governor, head - first, C]."""
        heads = slice(first, last + 1)
        emitted = self.cells[first, last, heads] + self._emission[heads]
        return emitted + self._extra.arc[:, heads, None]


def _over(values: Tensor, axis: int | tuple[int, ...], best: bool) -> Tensor:
    return values.amax(axis) if best else values.logsumexp(axis)
