"""The emission softmax, where the compound model spends most of its time."""

from functools import cache
from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from pipeline_pkg.base.hardware import upload


def emissions(
    states: Tensor, words: Tensor, bias: Tensor, ids: Tensor, sampled: int | None = None
) -> Tensor:
    """Return log P(word | symbol) as [batch, n, symbol], for states of [batch or 1, symbol, size].

    `ids` are on the host. With `sampled`, the normaliser is estimated from about that many words.
    """
    if sampled and sampled < len(words):
        kept, chances = sample_words(len(words), sampled, ids)
        ids = torch.searchsorted(kept, ids)
        kept, chances = (upload(part, words.device) for part in (kept, chances))
        words, bias = words.index_select(0, kept), bias.index_select(0, kept)
        # The batch's own words are certain to be drawn, so their logits stay as they are.
        bias = bias - chances.log()
    places = upload(ids, words.device).flatten()
    normaliser, vectors = normalise_and_look_up(states.flatten(0, 1), words, bias, places)
    vectors, word_biases = (
        rows.unflatten(0, ids.shape) for rows in (vectors, bias.index_select(0, places))
    )
    return vectors @ states.mT + word_biases[..., None] - normaliser.view(len(states), 1, -1)


def sample_words(vocabulary: int, size: int, ids: Tensor) -> tuple[Tensor, Tensor]:
    """Draw words systematically, by Zipf's law, and all of `ids`. Return them and their chances."""
    chances = _chances(vocabulary, size).index_fill(0, ids.flatten(), 1)
    reached = (chances.cumsum(0) + torch.rand(())).floor()
    kept = ((reached.diff(prepend=torch.zeros(1)) > 0) | (chances == 1)).nonzero()[:, 0]
    return kept, chances[kept].float()


@cache
def _chances(vocabulary: int, size: int) -> Tensor:
    """Make the commonest words certain, and as many of them as leaves `size` in all."""
    inverse_ranks = 1 / torch.arange(1, vocabulary + 1, dtype=torch.float64)
    sizes = (1 + inverse_ranks.sum() - inverse_ranks.cumsum(0)) / inverse_ranks
    return (inverse_ranks * max(1, int((sizes <= size).sum()))).clamp(max=1)


def normalise_and_look_up(
    states: Tensor, words: Tensor, bias: Tensor, places: Tensor
) -> tuple[Tensor, Tensor]:
    """Return logsumexp(states @ words.T + bias) for each state, and `words[places]`."""
    return _LogNormaliser.apply(states, words, bias, places)


class _LogNormaliser(torch.autograd.Function):
    """Takes one [word, state] buffer, exponential and gradient of `words`. Autograd takes more."""

    @staticmethod
    def forward(
        ctx: Any, states: Tensor, words: Tensor, bias: Tensor, places: Tensor
    ) -> tuple[Tensor, Tensor]:
        logits = torch.addmm(bias[:, None], words, states.T)
        top = logits.amax(0)
        weights = logits.sub_(top).exp_()
        totals = weights.sum(0)
        ctx.save_for_backward(states, words, weights, totals, places)
        return totals.log() + top, words.index_select(0, places)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, upstream: Tensor, d_vectors: Tensor) -> tuple[Tensor | None, ...]:
        states, words, weights, totals, places = ctx.saved_tensors
        scale = upstream / totals
        d_states = (weights.T @ words) * scale[:, None]
        d_words = (weights @ (states * scale[:, None])).index_add_(0, places, d_vectors)
        return d_states, d_words, weights @ scale, None
