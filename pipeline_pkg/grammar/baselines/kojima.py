"""The one-dimensional VG-NSL of Kojima et al. (2020): 1, s_MHI, c_MX, -IN."""

import torch
from torch import Tensor, nn

from pipeline_pkg.grammar.baselines import vgnsl

RIGHT_WEIGHT = 20


class OneDimensionalVGNSL(vgnsl.VGNSL):
    """The parser sees one number for each word. Images are still matched with whole vectors."""

    normalises_images = False

    def make_scorer(self, size: int) -> nn.Module:
        return nn.Sequential(nn.Linear(size, 64), nn.ReLU(), nn.Linear(64, 1))

    def states(self, words: Tensor) -> Tensor:
        return self.scorer(words)

    def pair_scores(self, left: Tensor, right: Tensor) -> Tensor:
        return (left + RIGHT_WEIGHT * right)[..., 0]

    def combine(self, left: Tensor, right: Tensor) -> Tensor:
        return torch.maximum(left, right)
