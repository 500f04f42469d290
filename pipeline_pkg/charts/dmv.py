"""Eisner's chart with valence, for the dependency model of Klein and Manning (2004)."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from pipeline_pkg.base.threads import team
from pipeline_pkg.charts import valence
from pipeline_pkg.charts.forest import FORBIDDEN, Derivation, Forest, Item, Scores
from pipeline_pkg.charts.valence import CONTINUE, LEFT, RIGHT, STOP
from pipeline_pkg.doc.tree import ROOT

# An item is one of these, its head and the word at its far end.
_HALF, _LINK = 0, 1


class ValenceScores(NamedTuple):
    root: Tensor  # [batch, word]
    arc: Tensor  # [batch, head, dependent word]
    decision: Tensor  # [batch, head, side, has a dependent there, stop or continue]

    def cut(self, rows: Any, n: int) -> "ValenceScores":
        return ValenceScores(self.root[rows, :n], self.arc[rows, :n, :n], self.decision[rows, :n])

    def arrays(self, lengths: Sequence[int] | None) -> list[list[Scores]]:
        """Return a copy of each sentence's, as the kernels take them."""
        whole = [part.detach().cpu().double().clamp(min=FORBIDDEN).numpy() for part in self]
        return [
            [root[:n].copy(), arc[:n, :n].copy(), decision[:n].copy()]
            for root, arc, decision, n in zip(
                *whole, lengths or [self.root.shape[1]] * len(self.root), strict=True
            )
        ]


def total(scores: ValenceScores, lengths: Sequence[int] | None = None) -> Tensor:
    """Return the log sum over projective trees with one root, in O(n^3) time.

    Its gradients are the parts' expected counts. Only `batched_total` is twice differentiable.
    """
    if scores.root.is_cpu and (found := _Total.apply(lengths, *scores)).isfinite().all():
        return found
    return batched_total(scores, lengths)


def parts(scores: ValenceScores) -> tuple[Tensor, ValenceScores]:
    """Return each sentence's total, and the expected count of each part."""
    with torch.enable_grad():
        leaves = ValenceScores._make(part.detach().requires_grad_() for part in scores)
        value = total(leaves)
        return value.detach(), ValenceScores._make(torch.autograd.grad(value.sum(), leaves))


def best_trees(scores: ValenceScores, lengths: Sequence[int] | None = None) -> list[Derivation]:
    found = (valence.best_heads(*arrays) for arrays in scores.arrays(lengths))
    return [Derivation(score, heads.tolist(), None) for score, heads in found]


class _Total(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, lengths: Sequence[int] | None, *tensors: Tensor) -> Tensor:
        sentences = ValenceScores(*tensors).arrays(lengths)
        totals, counts = np.empty(len(sentences)), [np.zeros(part.shape) for part in tensors]

        def run(index: int) -> None:
            totals[index] = valence.inside_outside(*sentences[index])
            for whole, part in zip(counts, sentences[index], strict=True):
                whole[index][tuple(map(slice, part.shape))] = part

        team().share(run, len(sentences))
        ctx.save_for_backward(*(torch.from_numpy(part).to(tensors[0]) for part in counts))
        return torch.from_numpy(totals).to(tensors[0])

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        return None, *(c * upstream.view(-1, *[1] * (c.dim() - 1)) for c in ctx.saved_tensors)


def batched_total(scores: ValenceScores, lengths: Sequence[int] | None = None) -> Tensor:
    """The same in torch and in log space: for a GPU, or for scores too sharp for the kernel."""
    scores = ValenceScores._make(part.clamp(min=FORBIDDEN) for part in scores)
    if lengths is None:
        return _of_one_length(scores)
    totals = scores.root.new_zeros(len(lengths))
    for n in set(lengths):
        rows = [row for row, length in enumerate(lengths) if length == n]
        totals[rows] = _of_one_length(scores.cut(rows, n))
    return totals


def _of_one_length(scores: ValenceScores) -> Tensor:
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
        return torch.stack(pairs).logsumexp(0)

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
    return (torch.stack(sides) + root.T).logsumexp(0)


class ValenceForest(Forest):
    def __init__(self, root: Scores, arc: Scores, decision: Scores, best: bool) -> None:
        self._root, (self._half, self._link) = root, valence.log_chart(arc, decision, best)

    def ways(self, item: Item) -> Scores:
        stopped, going = self._half
        if not item:
            return self._root + stopped[LEFT, :, 0] + stopped[RIGHT, :, -1]
        kind, head, tip = item
        side, step = (RIGHT, 1) if head < tip else (LEFT, -1)
        near, far = (words := np.arange(head, tip, step)), words + step
        if kind == _LINK:
            return going[side, head, near] + stopped[1 - side, tip, far]
        return self._link[head, far] + stopped[side, far, tip] if head != tip else np.zeros(1)

    def children(self, item: Item, way: list[int]) -> list[Item]:
        if not item:
            return [(_HALF, way[0], 0), (_HALF, way[0], len(self._root) - 1)]
        kind, head, tip = item
        near, far = (head + (way[0] + more) * (1 if head < tip else -1) for more in (0, 1))
        if kind == _LINK:
            return [(_HALF, head, near), (_HALF, tip, far)]
        return [(_LINK, head, far), (_HALF, far, tip)] if head != tip else []

    def derivation(self, score: float, items: list[Item]) -> Derivation:
        heads = {tip: head for kind, head, tip in items[1:] if kind == _LINK}
        return Derivation(score, [heads.get(word, ROOT) for word in range(len(self._root))], None)
