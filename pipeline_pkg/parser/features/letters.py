"""Embeddings of a word's letters, in runs, which only examples train."""

from functools import lru_cache
from zlib import crc32

import numpy as np
import torch
from torch import Tensor, nn

from pipeline_pkg.doc import fold
from pipeline_pkg.parser.dataset import Dataset
from pipeline_pkg.parser.parts import Dropout, Feature, Purpose
from pipeline_pkg.parser.statistics.text import Array

_ROWS, _SIZE, _SLOTS = 8192, 32, 24
# An embedding is seldom updated, so it takes larger steps.
_GAIN, _DROPOUT = 10, 0.25


class Letters(Feature):
    is_statistic = False

    def __init__(self, size: int, rows: int) -> None:
        super().__init__(size)
        self.table = nn.EmbeddingBag.from_pretrained(torch.zeros(rows, _SIZE), False, mode="sum")
        self.mix = nn.Linear(_SIZE, size, bias=False)

    @staticmethod
    def extract(dataset: Dataset) -> Array:
        return np.array([_rows(form) for s in dataset.sentences for form in s.forms])

    @classmethod
    def sizes(cls, dataset: Dataset, purpose: Purpose) -> list[int] | None:
        return [_ROWS] if purpose == "corrected" else None

    def forward(self, values: Tensor, drop: Dropout) -> Tensor:
        rows = values.flatten(0, 1)
        kept = drop((rows > 0).float()[:, None], _DROPOUT)[:, 0]
        sums = self.table(rows.long(), per_sample_weights=kept)
        return self.mix(_GAIN * sums).view(*values.shape[:2], -1)


@lru_cache(2**16)
def _rows(form: str) -> list[int]:
    word = f"^{fold(form)}$"
    # The whole word has two rows, so that it counts for more than any part.
    runs = [word, f"{word} "]
    runs += [part for size in range(2, min(len(word), 7)) for part in (word[:size], word[-size:])]
    runs += [word[at : at + 3] for at in range(1, min(len(word) - 3, _SLOTS))]
    rows = [1 + crc32(run.encode(errors="replace")) % (_ROWS - 1) for run in runs[:_SLOTS]]
    return rows + [0] * (_SLOTS - len(rows))
