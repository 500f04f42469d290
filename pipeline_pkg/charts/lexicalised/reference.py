"""The chart in log space, with the whole rule tensor. Tests and the benchmark compare with it."""

from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import pad
from torch.utils.checkpoint import checkpoint

from pipeline_pkg.charts.forest import FORBIDDEN
from pipeline_pkg.charts.lexicalised.scores import (
    Grammar,
    Potentials,
    marginals_by_gradient,
)

# Past this many rule scores in a batch, each width is recomputed in the backward pass.
RECOMPUTE_ABOVE = 2**28


def log_partition(grammar: Grammar, potentials: Potentials) -> Tensor:
    """Return the log of the summed scores of each sentence's trees, as [batch].

    Takes O(n^4 K^2 + n^3 NT K^2) time.
    """
    batch, n, nonterminals = grammar.root.shape
    symbols = grammar.emission.shape[-1]
    potentials = potentials.finite()
    rules = grammar.rule_tensor().clamp(min=FORBIDDEN)
    recompute = rules.numel() * n * n // 6 > RECOMPUTE_ABOVE

    # inside[width - 1]: [batch, first, head - first, symbol], with the head word not yet emitted
    words = grammar.root.new_zeros(batch, n, 1, symbols - nonterminals)
    inside = [pad(words, (nonterminals, 0), value=FORBIDDEN)]
    # dependents[width - 1]: [batch, first, the word that governs the span, valence, symbol]
    dependents = []
    for width in range(2, n + 1):
        dependents.append(_as_dependents(inside[-1], grammar.emission, potentials))
        arguments = (rules, potentials.span, tuple(inside), tuple(dependents))
        cells = (
            checkpoint(_branch, *arguments, use_reentrant=False)
            if recompute and width > 2
            else _branch(*arguments)
        )
        inside.append(pad(cells, (0, symbols - nonterminals), value=FORBIDDEN))
    # [batch, head, A]
    top = inside[-1][:, 0, :, :nonterminals] + grammar.root + potentials.root[..., None]
    return top.logsumexp((1, 2))


part_marginals = partial(marginals_by_gradient, log_partition)


def _positions(n: int, width: int, device: torch.device) -> Tensor:
    """Return the words of each span of a width, as [first, offset]."""
    return torch.arange(n, device=device).unfold(0, width, 1)


def _as_dependents(cells: Tensor, emission: Tensor, potentials: Potentials) -> Tensor:
    """Emit each span's head word and sum it out, for every word that could govern the span."""
    words = _positions(emission.shape[1], cells.shape[2], cells.device)
    # [batch, first, head - first, symbol]
    emitted = cells + emission[:, words].clamp(min=FORBIDDEN)
    # [batch, governor, first, symbol]
    summed = (emitted[:, None] + potentials.arc[:, :, words, None]).logsumexp(3)
    attached = potentials.dependent[:, :, words[:, 0], words[:, -1]]
    return (summed[:, :, :, None] + attached[..., None]).transpose(1, 2)


def _branch(
    rules: Tensor, span: Tensor, inside: tuple[Tensor, ...], dependents: tuple[Tensor, ...]
) -> Tensor:
    """Build the cells of the next width, as [batch, first, head - first, A]."""
    width = len(inside) + 1
    words = _positions(rules.shape[1], width, rules.device)
    firsts = words[:, :1]
    offsets = torch.arange(width, device=rules.device)
    before, after = [], []
    for left in range(1, width):
        right = width - left
        # The head is in the left child, and has a dependent before it unless it comes first.
        child = inside[left - 1][:, : len(words)]
        valence = (offsets[:left] > 0).long()
        dependent = dependents[right - 1][:, firsts + left, words[:, :left], valence]
        # [batch, first, head - first, B, C]
        pair = child[..., None] + dependent[..., None, :]
        after.append(pad(pair, (0, 0, 0, 0, 0, right), value=FORBIDDEN))

        child = inside[right - 1][:, left:]
        valence = (offsets[left:] < width - 1).long()
        dependent = dependents[left - 1][:, firsts, words[:, left:], valence]
        pair = child[..., None] + dependent[..., None, :]
        before.append(pad(pair, (0, 0, 0, 0, left, 0), value=FORBIDDEN))
    # [batch, first, head - first, side, B, C]
    pairs = torch.stack([torch.stack(side).logsumexp(0) for side in (before, after)], 3)
    # [batch, first, head - first, A, side, B, C], summed over its last three axes
    cells = (rules[:, words] + pairs[:, :, :, None]).logsumexp((-3, -2, -1))
    return cells + span[:, firsts, words[:, -1:], words, None]
