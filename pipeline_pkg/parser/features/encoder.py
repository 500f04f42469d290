"""The pretrained encoder's vector for a token, less the text's mean."""

import numpy as np
import torch
from torch import Tensor, nn

from pipeline_pkg.parser.dataset import Dataset
from pipeline_pkg.parser.parts import Dropout, Feature, Purpose
from pipeline_pkg.parser.statistics.text import Array

_DROPOUT = 0.3


class Encoder(Feature):
    is_statistic = False

    def __init__(self, size: int, width: int) -> None:
        super().__init__(size)
        self.linear = nn.Linear(width, size, bias=False)

    @staticmethod
    def extract(dataset: Dataset) -> Array:
        centre = dataset.centre.astype(np.float16)
        vectors = [sentence.encoding for sentence in dataset.sentences]
        found: Array = np.concatenate(vectors, None).reshape(-1, len(centre))  # type: ignore[arg-type]
        # NumPy has no fast arithmetic at half precision.
        return torch.from_numpy(found).sub_(torch.from_numpy(centre)).numpy()

    @classmethod
    def sizes(cls, dataset: Dataset, purpose: Purpose) -> list[int] | None:
        return [len(dataset.centre)] if purpose == "encoder" else None

    def forward(self, values: Tensor, drop: Dropout) -> Tensor:
        return self.linear(drop(values, _DROPOUT))
