"""The chart of a PCFG without heads. Its inside algorithm is twice differentiable."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from pipeline_pkg.charts.forest import FORBIDDEN, Derivation, Forest, Item, Scores
from pipeline_pkg.charts.pcfg_best import fill_best

_TINY = {torch.float32: 1e-30, torch.float64: 1e-280}


class Rules(NamedTuple):
    """Symbols are numbered with the nonterminals first. Preterminals alone emit words."""

    root: Tensor  # [batch, A]: log P(A)
    # P(B, C | A) is the product of these two, normalised. The whole tensor is never built.
    # Without the second, the first has the rules' weights as they are, and may have a batch axis.
    by_parent: Tensor  # [A, B, C]
    by_sentence: Tensor | None  # [batch, B, C]
    emission: Tensor  # [batch, word, T]: log P(word | T)

    def binary(self, index: int) -> Tensor:
        """Return one sentence's log P(B, C | A)."""
        factor = 1 if self.by_sentence is None else self.by_sentence[index]
        products = (self.by_parent * factor).clamp(min=_TINY[self.root.dtype])
        return (products / products.sum((1, 2), keepdim=True)).log()


def inside(rules: Rules, bonus: Tensor | None = None, lengths: Tensor | None = None) -> Tensor:
    """Return each sentence's log probability, with `bonus[batch, first, last, A]` on its spans.

    With `lengths`, each sentence ends there, and any finite scores may follow it.
    """
    (batch, n, _), tiny = rules.emission.shape, _TINY[rules.root.dtype]
    cells, scales = _cells(rules, bonus)
    ends_at = (
        torch.arange(batch, device=rules.root.device),
        n - 2 if lengths is None else lengths - 2,
    )
    cell, scale = (torch.stack([c[:, 0] for c in row[1:]], 1)[ends_at] for row in (cells, scales))
    return ((cell + tiny).log() + rules.root).logsumexp(-1) + scale


def _cells(rules: Rules, bonus: Tensor | None) -> tuple[list[Tensor], list[Tensor]]:
    """Return, for each last - first, probabilities [batch, first, symbol] and their log scales."""
    (batch, n, _), count, tiny = rules.emission.shape, rules.root.shape[1], _TINY[rules.root.dtype]
    by_parent = _blocks(rules.by_parent.movedim(-3, -1), -3, count)  # [B, C, A]
    by_sentence, normaliser = [rules.root.new_ones(batch, 1, 1)] * 4, rules.root.new_ones(())
    if rules.by_sentence is not None:
        by_sentence = _blocks(rules.by_sentence, 1, count)
        # [batch, BC] @ [BC, A]
        normaliser = (rules.by_sentence.flatten(1) @ rules.by_parent.flatten(1).T + tiny)[:, None]
    scales = [rules.emission.detach().amax(-1)]
    cells = [(rules.emission - scales[0][..., None]).exp()]
    # Each word is summed into the rules once, for all the spans that it starts and ends.
    starts = _beside(cells[0], by_sentence[2], by_parent[2])
    ends = _beside(cells[0], by_sentence[1].mT, by_parent[1].transpose(-3, -2))
    inner_rules = by_parent[0].flatten(-3, -2)
    for width in range(1, n):
        spans = n - width
        splits = [(w, width - 1 - w) for w in range(width)]
        logs = torch.stack([scales[a][:, :spans] + scales[b][:, a + 1 :] for a, b in splits])
        scale = logs.amax(0)
        weights = (logs - scale).exp()[..., None]
        if width == 1:
            pairs = cells[0][:, :-1, :, None] * cells[0][:, 1:, None] * by_sentence[3][:, None]
            cell = pairs.flatten(2) @ by_parent[3].flatten(-3, -2)
        else:
            cell = weights[0] * (cells[-1][:, 1:, :, None] * starts[:, :spans]).sum(2)
            cell = cell + weights[-1] * (cells[-1][:, :-1, :, None] * ends[:, width:]).sum(2)
        if width > 2:
            left = torch.stack([cells[a][:, :spans] for a, _ in splits[1:-1]], 2)
            right = torch.stack([cells[b][:, a + 1 :] for a, b in splits[1:-1]], 2)
            # [batch, first, B, split] @ [batch, first, split, C], and then [..., BC] @ [BC, A]
            pairs = (left * weights[1:-1].movedim(0, 2)).mT @ right * by_sentence[0][:, None]
            cell = cell + pairs.flatten(2) @ inner_rules
        cell = cell / normaliser
        if bonus is not None:
            cell = cell * bonus.diagonal(width, 1, 2).mT.exp()
        top = cell.detach().amax(-1).clamp(min=tiny)
        cells.append(cell / top[..., None])
        scales.append(scale + top.log())
    return cells, scales


def _blocks(table: Tensor, axis: int, count: int) -> list[Tensor]:
    """Cut two axes by kind: two phrases, a phrase and a word, a word and a phrase, two words."""
    halves = table.tensor_split([count], axis)
    return [block for half in halves for block in half.tensor_split([count], axis + 1)]


def _beside(words: Tensor, by_sentence: Tensor, by_parent: Tensor) -> Tensor:
    """Sum a word's preterminal T out of the rules with a sister S, as [batch, word, S, A]."""
    if by_sentence.shape[1:] == (1, 1):
        return (words * by_sentence @ by_parent.flatten(-2)).unflatten(-1, by_parent.shape[-2:])
    # [S, batch, word, T] @ [S, T, A]
    weighted = words * by_sentence.permute(2, 0, 1).contiguous()[:, :, None]
    sums = weighted.flatten(1, 2) @ by_parent.transpose(0, 1).contiguous()
    return sums.unflatten(1, words.shape[:2]).permute(1, 2, 0, 3).contiguous()


def span_marginals(rules: Rules, differentiable: bool = False) -> tuple[Tensor, Tensor]:
    """Return the log probabilities, and labelled spans' posteriors: [batch, first, last, A]."""
    batch, n, _ = rules.emission.shape
    with torch.enable_grad():
        bonus = rules.root.new_zeros(batch, n, n, rules.root.shape[1], requires_grad=True)
        total = inside(rules, bonus)
        return total, torch.autograd.grad(total.sum(), bonus, create_graph=differentiable)[0]


class PCFGForest(Forest):
    """An item is a first word, a last word and a symbol."""

    @torch.no_grad()
    def __init__(self, root: Tensor, binary: Tensor, emission: Tensor, best: bool) -> None:
        """Take one sentence's log scores: [A], [A, B, C] and [word, T]."""
        root, binary, emission = (p.cpu().clamp(min=FORBIDDEN) for p in (root, binary, emission))
        self._root, self._binary, n = root.numpy(), binary.contiguous().numpy(), len(emission)
        # [first, last, symbol]
        self.cells = np.full((n, n, binary.shape[1]), FORBIDDEN, self._binary.dtype)
        self.cells[range(n), range(n), len(root) :] = emission.numpy()
        if best:
            fill_best(np.ascontiguousarray(self._binary.transpose(1, 2, 0)), self.cells)
            return
        top = binary.max().double()
        rules = Rules(
            root[None].double(), (binary - top).double().exp(), None, emission[None].double()
        )
        for width, (cell, scale) in list(enumerate(zip(*_cells(rules, None), strict=True)))[1:]:
            logs = (cell[0].log() + scale[0, :, None] + width * top).clamp(min=FORBIDDEN)
            self.cells[range(n - width), range(width, n), : len(root)] = logs.numpy()

    def ways(self, item: Item) -> Scores:
        if not item:
            return self._root + self.cells[0, -1, : len(self._root)]
        first, last, symbol = item
        if first == last:
            return np.zeros(1)
        left, right = self.cells[first, first:last], self.cells[first + 1 : last + 1, last]
        return left[:, :, None] + right[:, None] + self._binary[symbol]

    def children(self, item: Item, way: list[int]) -> list[Item]:
        if not item:
            return [(0, len(self.cells) - 1, *way)]
        first, last, split = item[0], item[1], item[0] + way[0]
        return [(first, split, way[1]), (split + 1, last, way[2])] if first < last else []

    def derivation(self, score: float, items: list[Item]) -> Derivation:
        return Derivation(score, None, [(first, last, symbol) for first, last, symbol in items[1:]])
