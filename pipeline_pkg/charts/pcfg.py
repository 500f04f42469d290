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
    n = rules.emission.shape[1]
    count = rules.root.shape[1]
    large, small = slice(None, count), slice(count, None)
    blocks = {
        (left is small, right is small): (
            rules.by_sentence[:, None, left, right].flatten(2),
            rules.by_parent[:, left, right].flatten(1).T,
        )
        for left in (large, small)
        for right in (large, small)
    }
    # [batch, BC] @ [BC, A]
    normaliser = (rules.by_sentence.flatten(1) @ rules.by_parent.flatten(1).T + _TINY)[:, None]
    # For each last - first: probabilities [batch, first, symbol], and the log of their scale
    scales = [rules.emission.detach().amax(-1)]
    cells = [(rules.emission - scales[0][..., None]).exp()]
    for width in range(1, n):
        spans = n - width
        splits = [(w, width - 1 - w) for w in range(width)]
        logs = torch.stack([scales[a][:, :spans] + scales[b][:, a + 1 :] for a, b in splits])
        scale = logs.amax(0)
        weights = (logs - scale).exp()[..., None]
        kinds: dict[tuple[bool, bool], list[tuple[Tensor, Tensor]]] = {}
        for a, b in splits:
            pair = cells[a][:, :spans] * weights[a], cells[b][:, a + 1 :]
            kinds.setdefault((a == 0, b == 0), []).append(pair)
        sums = []
        for kind, pairs in kinds.items():
            left, right = (torch.stack(side, -1) for side in zip(*pairs, strict=True))
            by_sentence, by_parent = blocks[kind]
            # [batch, first, B, split] @ [batch, first, split, C], and then [..., BC] @ [BC, A]
            sums.append(((left @ right.mT).flatten(2) * by_sentence) @ by_parent)
        cell = torch.stack(sums).sum(0) / normaliser
        if bonus is not None:
            cell = cell * bonus.diagonal(width, 1, 2).mT.exp()
        top = cell.detach().amax(-1).clamp(min=_TINY)
        cells.append(cell / top[..., None])
        scales.append(scale + top.log())
    return ((cells[-1][:, 0] * rules.root.exp()).sum(-1) + _TINY).log() + scales[-1][:, 0]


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
