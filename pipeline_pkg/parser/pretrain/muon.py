"""The Muon optimiser of Jordan et al. (2024). torch's own is in bfloat16, which most CPUs lack."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_MOMENTUM = 0.95
# A Newton-Schulz step, which brings a matrix's singular values towards 1
_LINEAR, _CUBIC, _QUINTIC = 3.4445, -4.775, 2.0315


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], decay: float) -> None:
        super().__init__(matrices, {"lr": 0.0, "decay": decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        [group] = self.param_groups
        for weight in (weight for weight in group["params"] if weight.grad is not None):
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            update = weight.grad.lerp(momentum.lerp_(weight.grad, 1 - _MOMENTUM), _MOMENTUM)
            # The scale gives it the size of an update of Adam's, so that the two share a rate.
            rate = group["lr"] * 0.2 * max(weight.shape) ** 0.5
            weight.mul_(1 - group["lr"] * group["decay"]).sub_(_orthogonal(update), alpha=rate)


def _orthogonal(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        square = matrix @ matrix.T
        factor = torch.addmm(square, square, square, beta=_CUBIC, alpha=_QUINTIC)
        matrix = torch.addmm(matrix, factor, matrix, beta=_LINEAR)
    return matrix
