"""The inside algorithm for a PCFG without heads. It is twice differentiable."""

from typing import NamedTuple

import torch
from torch import Tensor

_TINY = 1e-30


class Rules(NamedTuple):
    """Symbols are numbered with the nonterminals first. Preterminals alone emit words."""

    root: Tensor  # [batch, A]: log P(A)
    # P(B, C | A) is the product of these two, normalised. The whole tensor is never built.
    by_parent: Tensor  # [A, B, C]
    by_sentence: Tensor  # [batch, B, C]
    emission: Tensor  # [batch, word, T]: log P(word | T)

    def binary(self, index: int) -> Tensor:
        """Return one sentence's log P(B, C | A)."""
        products = (self.by_parent * self.by_sentence[index]).clamp(min=_TINY)
        return (products / products.sum((1, 2), keepdim=True)).log()


def inside(rules: Rules, bonus: Tensor | None = None) -> Tensor:
    """Return each sentence's log probability, with `bonus[batch, first, last, A]` on its spans."""
    n, count = rules.emission.shape[1], rules.root.shape[1]
    by_parent = _blocks(rules.by_parent.permute(1, 2, 0), 0, count)  # [B, C, A]
    by_sentence = _blocks(rules.by_sentence, 1, count)
    # [batch, BC] @ [BC, A]
    normaliser = (rules.by_sentence.flatten(1) @ rules.by_parent.flatten(1).T + _TINY)[:, None]
    # For each last - first: probabilities [batch, first, symbol], and the log of their scale
    scales = [rules.emission.detach().amax(-1)]
    cells = [(rules.emission - scales[0][..., None]).exp()]
    # Each word is summed into the rules once, for all the spans that it starts and ends.
    starts = _beside(cells[0], by_sentence[2], by_parent[2])
    ends = _beside(cells[0], by_sentence[1].mT, by_parent[1].transpose(0, 1))
    inner_rules = by_parent[0].flatten(0, 1)
    for width in range(1, n):
        spans = n - width
        splits = [(w, width - 1 - w) for w in range(width)]
        logs = torch.stack([scales[a][:, :spans] + scales[b][:, a + 1 :] for a, b in splits])
        scale = logs.amax(0)
        weights = (logs - scale).exp()[..., None]
        if width == 1:
            pairs = cells[0][:, :-1, :, None] * cells[0][:, 1:, None] * by_sentence[3][:, None]
            cell = pairs.flatten(2) @ by_parent[3].flatten(0, 1)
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
        top = cell.detach().amax(-1).clamp(min=_TINY)
        cells.append(cell / top[..., None])
        scales.append(scale + top.log())
    return ((cells[-1][:, 0] * rules.root.exp()).sum(-1) + _TINY).log() + scales[-1][:, 0]


def _blocks(table: Tensor, axis: int, count: int) -> list[Tensor]:
    """Cut two axes by kind: two phrases, a phrase and a word, a word and a phrase, two words."""
    halves = table.tensor_split([count], axis)
    return [block for half in halves for block in half.tensor_split([count], axis + 1)]


def _beside(words: Tensor, by_sentence: Tensor, by_parent: Tensor) -> Tensor:
    """Sum a word's preterminal T out of the rules with a sister S, as [batch, word, S, A]."""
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


@torch.no_grad()
def best_tree(rules: Rules, index: int) -> list[tuple[int, int, int]]:
    """Return one sentence's likeliest tree in preorder, as first word, last word and symbol."""
    root, binary, emission = rules.root[index], rules.binary(index), rules.emission[index]
    n, count = len(emission), len(root)
    large, small = slice(None, count), slice(count, None)
    cells = [emission]

    def pairs(width: int, split: int, firsts: slice) -> tuple[Tensor, Tensor]:
        """Return the children's scores [first, B, C], and their rules [A, B, C]."""
        other = width - 1 - split
        left, right = cells[split][: n - width][firsts], cells[other][split + 1 :][firsts]
        block = binary[:, large if split else small, large if other else small]
        return left[:, :, None] + right[:, None], block

    for width in range(1, n):
        options = [pairs(width, split, slice(None)) for split in range(width)]
        if width > 3:
            # The inner splits share their rules, so the best is taken before those are added.
            inner = torch.stack([scores for scores, _ in options[1:-1]]).amax(0)
            options = [options[0], (inner, options[1][1]), options[-1]]
        cells.append(torch.stack([(s[:, None] + b).flatten(2).amax(2) for s, b in options]).amax(0))

    nodes, pending = [], [(0, n - 1, int((cells[-1][0] + root).argmax()))]
    while pending:
        first, last, symbol = pending.pop()
        nodes.append((first, last, symbol if first < last else count + symbol))
        if first < last:
            options = [pairs(last - first, s, slice(first, first + 1)) for s in range(last - first)]
            totals = [scores[0] + block[symbol] for scores, block in options]
            split = int(torch.stack([scores.max() for scores in totals]).argmax())
            left, right = divmod(int(totals[split].argmax()), totals[split].shape[1])
            pending += [(first + split + 1, last, right), (first, first + split, left)]
    return nodes
