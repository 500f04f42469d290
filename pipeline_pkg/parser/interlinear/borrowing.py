"""What a token borrows from the parse of its translation or its gloss, through its links."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor

from pipeline_pkg.doc.evidence import Analysis
from pipeline_pkg.parser.parts import Dropout, Feature
from pipeline_pkg.parser.statistics.text import Array

# A pair of tokens borrows the chance that their words are parent and child, grandparent and
# grandchild, siblings, or the same word. Each token keeps only its few likeliest of each kind.
_KINDS, _KEPT = 4, 4
_PAIRED = 2 * _KINDS * _KEPT
# Probabilities are small beside a network's states, and would be learnt from more slowly.
GAIN, _DROPOUT = 4, 0.25


class Borrowed(Feature):
    """A feature whose numbers start with those of `borrow`."""

    is_statistic, pair_width = False, _KINDS + 1

    def forward(self, values: Tensor, drop: Dropout) -> Tensor:
        return self.linear(drop(values[..., _PAIRED : _PAIRED + self.linear.in_features], _DROPOUT))

    def pairs(self, values: Tensor) -> Tensor:
        places, shares = values[..., :_PAIRED].unflatten(-1, (2, _KEPT, _KINDS)).unbind(-3)
        batch, length = values.shape[:2]
        found = values.new_zeros(batch, length, length, _KINDS)
        found.scatter_add_(2, places.long(), GAIN * shares)
        return torch.cat([found, found[..., :1].transpose(1, 2)], -1)


def borrow(analysis: Analysis, links: Array) -> list[Array]:
    """Return columns for a sentence's tokens. `links` is [token, word of the analysis]."""
    states, labels, arcs = (part.astype(np.float32) for part in analysis[1:])
    np.fill_diagonal(arcs, 0)
    heads, n = links @ arcs, len(links)
    pairs = np.stack(
        [heads @ links.T, heads @ arcs @ links.T, heads @ heads.T, links @ links.T], -1
    )
    pairs[np.arange(n), np.arange(n)] = 0
    places, shares = np.zeros((2, n, _KEPT, _KINDS), np.float32)
    places[:, :n] = best = np.argsort(-pairs, 1)[:, :_KEPT]
    shares[:, :n] = np.take_along_axis(pairs, best, 1).clip(0, 1) ** 0.5
    gaps, parents = np.subtract.outer(np.arange(n), np.arange(n)), pairs[..., 0]
    sides = [(parents * side).sum(1) for side in (gaps > 0, gaps < 0, gaps == 1, gaps == -1)]
    sides += [(parents * side).sum(0).clip(max=2) / 2 for side in (gaps > 0, gaps < 0)]
    return [
        places.reshape(n, -1),
        shares.reshape(n, -1),
        links @ states,
        GAIN * np.sqrt(links @ labels),
        GAIN * np.stack([np.ones(n), links.sum(1), *sides], 1),
    ]


def width_of(state_size: int, label_count: int) -> int:
    """Return how many of the columns of `borrow` describe a token alone."""
    return state_size + label_count + 8


def end_to_end(rows: Iterable[list[Array] | None], lengths: Array) -> Array:
    """Join each sentence's columns. One without any has zeros, and a whole such text no column."""
    found = np.zeros((lengths.sum(), 0), np.float16)
    for columns, end, length in zip(rows, lengths.cumsum(), lengths, strict=True):
        if columns:
            block = np.hstack(columns, dtype=np.float32)
            found = found if found.size else np.zeros((len(found), block.shape[1]), np.float16)
            found[end - length : end] = torch.from_numpy(block).half().numpy()
    return found
