"""Where `batched` finds the two children of every split of every span.

It keeps cells and dependents in two lists, to which each width adds its own. A width's cells run
over [first, head - first], and its dependents over [first, the word that governs the span].
"""

from functools import lru_cache
from typing import NamedTuple, TypeVar

import torch
from torch import Tensor

Width = TypeVar("Width", int, Tensor)


class Splits(NamedTuple):
    """The splits of one width. Each is numbered by the words on its left, less one."""

    heads: Tensor  # [first, head - first]
    child: Tensor  # [first, head - first, split]: a place among the cells
    dependent: Tensor  # the same, among the dependents
    attachment: Tensor  # the same, in the flattened `Potentials.dependent`
    side: Tensor  # [head - first, side, split]: whether the dependent stands there
    # [first, head - first, side]: a place in [head, word, side], for the span's first or last word
    edge: Tensor


def cells_before(width: Width, n: int) -> Width:
    """Sum (n - w + 1) * w over the narrower widths w."""
    return width * (width - 1) * (3 * n + 4 - 2 * width) // 6


def _dependents_before(width: Tensor, n: int) -> Tensor:
    return n * (width - 1) * (2 * n + 2 - width) // 2


@lru_cache(maxsize=32)
def splits_of(n: int, device: torch.device) -> list[Splits]:
    """Return them for the widths from 2 to n."""
    return [_splits(n, width, device) for width in range(2, n + 1)]


def _splits(n: int, width: int, device: torch.device) -> Splits:
    first = torch.arange(n - width + 1, device=device)[:, None, None]
    offset = torch.arange(width, device=device)[:, None]
    left = torch.arange(1, width, device=device)
    head, is_after, sides = first + offset, offset < left, torch.arange(2, device=device)
    child_first, child_width = first + left * ~is_after, torch.where(is_after, left, width - left)
    start, words = first + left * is_after, width - child_width
    valence = torch.where(is_after, offset > 0, offset < width - 1)
    return Splits(
        head[..., 0],
        cells_before(child_width, n) + child_first * child_width + head - child_first,
        _dependents_before(words, n) + start * n + head,
        ((head * n + start) * n + start + words - 1) * 2 + valence,
        torch.stack([~is_after, is_after], 1),
        (head * n + first + sides * (width - 1)) * 2 + sides,
    )
