"""The normaliser of the emission softmax, where the compound model spends most of its time."""

from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable


def log_normaliser(states: Tensor, words: Tensor, bias: Tensor) -> Tensor:
    """Return logsumexp(states @ words.T + bias) for each state, as [state]."""
    return _LogNormaliser.apply(states, words, bias)


class _LogNormaliser(torch.autograd.Function):
    """Holds one [word, state] buffer and takes one exponential, where autograd takes several."""

    @staticmethod
    def forward(ctx: Any, states: Tensor, words: Tensor, bias: Tensor) -> Tensor:
        logits = torch.addmm(bias[:, None], words, states.T)
        top = logits.amax(0)
        weights = logits.sub_(top).exp_()
        totals = weights.sum(0)
        ctx.save_for_backward(states, words, weights, totals)
        return totals.log() + top

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        states, words, weights, totals = ctx.saved_tensors
        scale = upstream / totals
        d_states = (weights.T @ words) * scale[:, None]
        return d_states, weights @ (states * scale[:, None]), weights @ scale
