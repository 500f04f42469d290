"""A biaffine scorer of pairs of tokens (Dozat and Manning 2017)."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from pipeline_pkg.parser.parts import States

PAIR_SIZE = 64
# Distances are exact up to 6, and then in steps of half an octave, up to this bucket.
_FARTHEST = 10


class Biaffine(nn.Module):
    """Scores for each side, with terms for distance and for the features of pairs."""

    def __init__(self, size: int, pair_widths: Mapping[str, int]) -> None:
        super().__init__()
        self.ends, self.diagonal = nn.Linear(size, 2 * PAIR_SIZE), nn.Linear(size, 1)
        self.bilinear = nn.Linear(PAIR_SIZE, 2 * PAIR_SIZE)
        self.distances = nn.ModuleList(nn.Linear(PAIR_SIZE, 2 * _FARTHEST + 1) for _ in range(2))
        self.pairs = nn.ModuleDict(
            {name: nn.Linear(PAIR_SIZE, n) for name, n in pair_widths.items()}
        )

    def forward(self, states: States) -> Tensor:
        """Return [batch, token, token]."""
        row, column = gelu(self.ends(states.tokens)).chunk(2, -1)
        places = torch.arange(row.shape[1], device=row.device)
        gap = places - places[:, None]
        far = (gap.abs().clamp(min=1).log2() * 2 + 1.5).long().clamp(max=_FARTHEST)
        bucket = gap.sign() * torch.where(gap.abs() < 7, gap.abs(), far) + _FARTHEST
        bucket = bucket.expand(len(row), -1, -1)
        before, after = (half @ column.mT for half in self.bilinear(row).chunk(2, -1))
        scores = (
            torch.where(gap < 0, before, after) / PAIR_SIZE**0.5
            + self.distances[0](row).gather(2, bucket)
            + self.distances[1](column).gather(2, bucket).mT
        )
        for name, pairs in states.pairs.items():
            scores = scores + (pairs @ self.pairs[name](row)[..., None])[..., 0]
        return torch.where(gap == 0, self.diagonal(states.tokens), scores)
