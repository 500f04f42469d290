"""A frozen linear layer that multiplies in 8-bit integers.

A transformer has a few huge activations and weights, which would leave the rest no precision. A
Hadamard transform of both spreads those out, and changes no product (Ashkboos et al. 2024). Each
row has its own scale and integer sums are exact, so no row's result depends on its batch.
"""

import platform
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn

from pipeline_pkg.charts.compiling import compiler
from pipeline_pkg.charts.lexicalised.kernels.lanes import (
    LANES,
    fill,
    load,
    maximum,
    store,
    store_bytes,
)
from pipeline_pkg.parser.statistics.text import Array

_ZERO, _MOST = 128, 127


def can_quantise(layer: nn.Linear) -> bool:
    """Only oneDNN's kernels for x86 are known to be fast."""
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    return is_x86 and torch.backends.mkldnn.is_available() and not layer.in_features % LANES


class QuantisedLinear(nn.Module):
    """It takes [row, unit] on the CPU."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        weight, self._bias = layer.weight.detach(), layer.bias.detach().clone()
        # A unit with large weights moves half of that size to its activations.
        self._balance = (weight.square().mean(0) ** 0.25).clamp(min=1e-6).numpy()
        rows, steps = _quantised(weight, 1 / self._balance, _largest_weight())
        self._weight = torch.ops.onednn.qlinear_prepack(rows.view(torch.int8) ^ -_ZERO, None)
        # The transform mixes as many units as this, and twice over multiplies by that number.
        vectors = layer.in_features // LANES
        self._steps = steps[:, 0] / (vectors & -vectors)

    def forward(self, values: Tensor) -> Tensor:
        rows, steps = _quantised(values, self._balance, _MOST)
        sums = _product(rows, self._weight, self._steps)
        return torch.addcmul(self._bias, sums, steps, out=sums)


def _product(rows: Tensor, packed: Tensor, steps: Tensor) -> Tensor:
    weights, unchanged = (packed, steps, torch.zeros(len(steps), dtype=torch.long), None), (1.0, 0)
    return torch.ops.onednn.qlinear_pointwise(
        rows, 1.0, _ZERO, *weights, *unchanged, torch.float32, "none", [], ""
    )


@cache
def _largest_weight() -> int:
    """A CPU without VNNI adds pairs of products in 16 bits, so its weights may have only 7."""
    rows = torch.full([64, 64], _MOST, dtype=torch.int8)
    packed = torch.ops.onednn.qlinear_prepack(rows, None)
    sums = _product(rows.view(torch.uint8) + _ZERO, packed, torch.ones(64))
    return _MOST if (sums == 64 * _MOST**2).all() else _MOST // 2


def _quantised(values: Tensor, factors: Array, most: int) -> tuple[Tensor, Tensor]:
    rows, steps = torch.empty(values.shape, dtype=torch.uint8), torch.empty(len(values), 1)
    _quantise(values.contiguous().numpy(), factors, most, rows.numpy(), steps.numpy())
    return rows, steps


@compiler(nogil=True)
def _quantise(values: Array, factors: Array, most: int, rows: Array, steps: Array) -> None:
    """Scale the units, transform each row, and round it to bytes around _ZERO."""
    width = len(factors)
    mixed, peaks = np.empty(width, np.float32), np.empty(LANES, np.float32)
    for row in range(len(values)):
        for at in range(0, width, LANES):
            store(mixed, (at,), load(values, (row, at)) * load(factors, (at,)))
        gap = LANES
        while width % (2 * gap) == 0:
            for start in range(0, width, 2 * gap):
                for at in range(start, start + gap, LANES):
                    one, other = load(mixed, (at,)), load(mixed, (at + gap,))
                    store(mixed, (at,), one + other)
                    store(mixed, (at + gap,), one - other)
            gap *= 2
        peak, zero = fill(mixed, 1e-20), fill(mixed, 0)
        for at in range(0, width, LANES):
            peak = maximum(peak, maximum(load(mixed, (at,)), zero - load(mixed, (at,))))
        store(peaks, (0,), peak)
        steps[row, 0] = peaks.max() / most
        scale, middle = fill(mixed, 1 / steps[row, 0]), fill(mixed, _ZERO + 0.5)
        for at in range(0, width, LANES):
            store_bytes(rows, (row, at), load(mixed, (at,)) * scale + middle)
