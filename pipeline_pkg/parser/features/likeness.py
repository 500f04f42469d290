"""How alike two tokens are: in the words around them, in their endings and in their stems."""

import numpy as np
import torch
from torch import Tensor

from pipeline_pkg.parser.dataset import Dataset
from pipeline_pkg.parser.parts import Dropout, Feature, Purpose
from pipeline_pkg.parser.statistics.features import ALIKE
from pipeline_pkg.parser.statistics.text import Array


class Likeness(Feature):
    pair_width = 1 + len(ALIKE)

    @staticmethod
    def extract(dataset: Dataset) -> Array:
        return np.hstack([dataset.lookup.vectors, dataset.lookup.spellings], dtype=np.float32)

    @classmethod
    def sizes(cls, dataset: Dataset, purpose: Purpose) -> list[int]:
        return []

    def forward(self, values: Tensor, drop: Dropout) -> float:
        return 0

    def pairs(self, values: Tensor) -> Tensor:
        vectors, spellings = values[..., : -len(ALIKE)], values[..., -len(ALIKE) :]
        cosines = (vectors @ vectors.mT)[..., None]
        return torch.cat([cosines, spellings[:, :, None] == spellings[:, None]], -1)
