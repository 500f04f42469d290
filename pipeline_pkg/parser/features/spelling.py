"""Embeddings of a text's commonest words, stems and affixes, which only the light model has."""

import numpy as np
import torch
from torch import Tensor, nn

from pipeline_pkg.parser.dataset import Dataset
from pipeline_pkg.parser.parts import Dropout, Feature, Purpose
from pipeline_pkg.parser.statistics.text import Array

_TABLES, _SIZE = ("word", "stem", "suffix3", "suffix2", "suffix1", "prefix2"), 32
# An embedding is seldom updated, so it takes larger steps.
_GAIN, _DROPOUT = 10, 0.25


class Spelling(Feature):
    def __init__(self, size: int, *rows: int) -> None:
        super().__init__(size)
        zeros = (torch.zeros(count, _SIZE) for count in rows)
        self.tables = nn.ModuleList(nn.Embedding.from_pretrained(table, False) for table in zeros)
        self.mix = nn.Linear(len(rows) * _SIZE, size, bias=False)

    @staticmethod
    def extract(dataset: Dataset) -> Array:
        return np.column_stack([dataset.lookup.rows[name] for name in _TABLES])

    @classmethod
    def sizes(cls, dataset: Dataset, purpose: Purpose) -> list[int] | None:
        return (
            [len(dataset.tables[name].counts) for name in _TABLES] if purpose == "light" else None
        )

    def forward(self, values: Tensor, drop: Dropout) -> Tensor:
        parts = torch.stack(
            [table(values[..., i].long()) for i, table in enumerate(self.tables)], -2
        )
        # As a batch of single tokens, so that each token loses embeddings of its own
        kept = drop(torch.ones_like(values).flatten(0, 1)[:, None], _DROPOUT).view_as(values)
        return self.mix(_GAIN * (parts * kept[..., None]).flatten(-2))
