"""Eisner's chart with valence, for the dependency model of Klein and Manning (2004)."""

from typing import NamedTuple

import torch
from torch import Tensor

LEFT, RIGHT = 0, 1
STOP, CONTINUE = 0, 1


class ValenceScores(NamedTuple):
    root: Tensor  # [batch, word]
    arc: Tensor  # [batch, head, dependent word]
    decision: Tensor  # [batch, head, side, has a dependent there, stop or continue]


def total(scores: ValenceScores, best: bool = False) -> Tensor:
    """Return the log sum over projective trees with one root or, with `best`, the highest score.

    The gradients are the parts' marginals, or mark the best tree. O(n^3) time.
    """

    def over(values: Tensor) -> Tensor:
        return values.max(0).values if best else values.logsumexp(0)

    root, arc, decision = scores
    n = root.shape[1]
    # Each list has a [batch, first word] tensor for each width, which is last - first.
    # The head is the span's last word on the LEFT, and its first on the RIGHT. A half span has
    # chosen to stop, or to continue; an attached one ends in the head's newest dependent.
    stopped = [[decision[:, :, side, 0, STOP]] for side in (LEFT, RIGHT)]
    going = [[decision[:, :, side, 0, CONTINUE]] for side in (LEFT, RIGHT)]
    attached = [[root], [root]]  # never read at width 0

    def join(
        first: list[Tensor], second: list[Tensor], widths: range, width: int, gap: int
    ) -> Tensor:
        count = n - width
        pairs = [
            first[w][:, :count] + second[width - w - gap][:, w + gap :][:, :count] for w in widths
        ]
        return over(torch.stack(pairs))

    for width in range(1, n):
        to_left = join(stopped[RIGHT], going[LEFT], range(width), width, 1)
        to_right = join(going[RIGHT], stopped[LEFT], range(width), width, 1)
        attached[LEFT].append(to_left + arc.diagonal(-width, 1, 2))
        attached[RIGHT].append(to_right + arc.diagonal(width, 1, 2))
        halves = [
            join(stopped[LEFT], attached[LEFT], range(width), width, 0),
            join(attached[RIGHT], stopped[RIGHT], range(1, width + 1), width, 0),
        ]
        for side, heads in ((LEFT, decision[:, width:]), (RIGHT, decision[:, :-width])):
            stopped[side].append(halves[side] + heads[:, :, side, 1, STOP])
            going[side].append(halves[side] + heads[:, :, side, 1, CONTINUE])
    sides = [stopped[LEFT][h][:, 0] + stopped[RIGHT][n - 1 - h][:, h] for h in range(n)]
    return over(torch.stack(sides) + root.T)


def parts(scores: ValenceScores, best: bool = False) -> tuple[Tensor, ValenceScores]:
    """Return each sentence's total, and the expected count of each part."""
    with torch.enable_grad():
        leaves = ValenceScores._make(part.detach().requires_grad_() for part in scores)
        value = total(leaves, best)
        return value.detach(), ValenceScores._make(torch.autograd.grad(value.sum(), leaves))
