"""The Numba chart as a torch function: CPU only, and once differentiable."""

from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.autograd.function import once_differentiable
from torch.nn.functional import pad

from pipeline_pkg.base.hardware import flushing_denormals
from pipeline_pkg.base.threads import team
from pipeline_pkg.charts.forest import FORBIDDEN
from pipeline_pkg.charts.lexicalised.kernels.lanes import padded
from pipeline_pkg.charts.lexicalised.kernels.layout import Array, symbol_slots
from pipeline_pkg.charts.lexicalised.kernels.outside import inside_outside
from pipeline_pkg.charts.lexicalised.scores import Grammar, Potentials

# The smallest sums beside which terms lost to underflow are negligible.
FLOORS = {torch.float32: 1e-30, torch.float64: 1e-140}


class TooSharpError(ArithmeticError):
    """Rule probabilities span more orders of magnitude than the kernel's precision holds."""


class _Result(NamedTuple):
    """The log partition function, and each sentence's gradients in the kernel's layout."""

    log_partition: Tensor
    root: Tensor
    emission: Tensor
    span: Tensor
    arc: Tensor
    dependent: Tensor
    head_child: Tensor
    by_word: Tensor
    by_parent: Tensor

    def parts(self) -> Potentials:
        return Potentials(self.root.sum(-1), self.span, self.arc, self.dependent)


def log_partition(grammar: Grammar, potentials: Potentials) -> Tensor:
    """Return the log of the summed scores of each sentence's trees, as [batch].

    Takes O(n^4 NT^2 + n^3 NT^3) time and O(n^3 NT^2) memory for each thread.
    """
    if torch.is_grad_enabled():
        return _LogPartition.apply(*grammar, *potentials)
    return _run(grammar, potentials, wanted="total").log_partition


def part_marginals(grammar: Grammar, potentials: Potentials) -> Potentials:
    return _run(grammar, potentials, wanted="parts").parts()


def as_array(tensor: Tensor) -> Array:
    return tensor.detach().cpu().contiguous().numpy()


def pad_to(tensor: Tensor, size: int) -> Tensor:
    return pad(tensor, (0, size - tensor.shape[-1]))


@torch.no_grad()
def _run(
    grammar: Grammar, potentials: Potentials, wanted: Literal["total", "parts", "rules"]
) -> _Result:
    batch, n, nonterminals = grammar.root.shape
    symbols = grammar.emission.shape[-1]
    slots, parents = symbol_slots(nonterminals, symbols), padded(nonterminals)
    potentials = potentials.finite()
    by_parent = grammar.parent_logits.softmax(-1)
    rules = [
        grammar.head_child.exp(),
        pad_to(grammar.word_logits.softmax(-1), slots),
        pad_to(by_parent.permute(1, 2, 3, 0), parents),
        pad_to(by_parent.permute(1, 2, 0, 3), slots),
    ]
    root = grammar.root + potentials.root[..., None]
    scores = [root, grammar.emission.clamp(min=FORBIDDEN), *potentials[1:]]
    tokens, sides = (n, 2) if wanted == "rules" else (0, 0)
    gradients = [root.new_zeros(score.shape) for score in scores] + [
        root.new_zeros(batch, tokens, 2, symbols, parents),
        root.new_zeros(batch, tokens, 2, symbols, slots),
        root.new_zeros(batch, sides, symbols, nonterminals, slots),
    ]
    totals = np.empty(batch)
    arrays = map(as_array, [*rules, grammar.rows, *scores, *gradients])
    run = partial(inside_outside, *arrays, totals, FLOORS[root.dtype], wanted != "total")
    team().share(flushing_denormals()(run), batch)
    if not np.isfinite(totals).all():
        raise TooSharpError
    return _Result(torch.from_numpy(totals).to(root.dtype), *gradients)


class _LogPartition(torch.autograd.Function):
    """Runs the outside pass at once, while the chart is in the cache, and keeps its results."""

    @staticmethod
    def forward(ctx: Any, *tensors: Tensor) -> Tensor:
        count = len(Grammar._fields)
        grammar = Grammar(*tensors[:count])
        result = _run(grammar, Potentials(*tensors[count:]), wanted="rules")
        ctx.save_for_backward(grammar.parent_logits, grammar.rows, *result)
        ctx.row_count = len(grammar.head_child)
        return result.log_partition

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        parent_logits, rows, *saved = ctx.saved_tensors
        result = _Result(*saved)
        nonterminals, _, symbols, _ = parent_logits.shape

        def scaled(gradient: Tensor) -> Tensor:
            return gradient * upstream.view(-1, *[1] * (gradient.dim() - 1))

        def by_row(gradient: Tensor) -> Tensor:
            table = gradient.new_zeros(ctx.row_count, *gradient.shape[2:])
            return table.index_add_(0, rows.flatten(), scaled(gradient).flatten(0, 1))

        # [batch] with [batch, side, B, A, C]
        by_parent = torch.tensordot(upstream, result.by_parent, 1)[..., :symbols]
        return (
            scaled(result.root),
            scaled(result.emission),
            by_row(result.head_child[..., :nonterminals]).permute(0, 3, 1, 2),
            by_row(result.by_word[..., :symbols]),
            by_parent.permute(2, 0, 1, 3) * parent_logits.softmax(-1),
            None,
            *map(scaled, result.parts()),
        )
