"""What was counted of a token's word, affixes and class, and what self-training made of them."""

import numpy as np
from torch import Tensor, nn

from pipeline_pkg.parser.dataset import Dataset
from pipeline_pkg.parser.parts import Dropout, Feature, Purpose
from pipeline_pkg.parser.statistics.features import WIDTH
from pipeline_pkg.parser.statistics.feedback import FEEDBACK_WIDTH, feedback
from pipeline_pkg.parser.statistics.text import Array

_DROPOUT = 0.12


class Statistics(Feature):
    def __init__(self, size: int) -> None:
        super().__init__(size)
        self.linear = nn.Linear(WIDTH + FEEDBACK_WIDTH, size)

    @staticmethod
    def extract(dataset: Dataset) -> Array:
        lookup = dataset.lookup
        _, firsts, words = np.unique(lookup.words, return_index=True, return_inverse=True)
        rows = {name: found[firsts] for name, found in lookup.rows.items()}
        return np.hstack([lookup.values, feedback(dataset.tables, rows)[words]])

    @classmethod
    def sizes(cls, dataset: Dataset, purpose: Purpose) -> list[int]:
        return []

    def forward(self, values: Tensor, drop: Dropout) -> Tensor:
        return self.linear(drop(values, _DROPOUT))
