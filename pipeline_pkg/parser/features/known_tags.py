"""The tags that a dictionary, or the text's own file, allows a token."""

import numpy as np

from pipeline_pkg.doc import TAGS
from pipeline_pkg.parser.dataset import Dataset
from pipeline_pkg.parser.interlinear.borrowing import GAIN
from pipeline_pkg.parser.parts import Feature, Purpose
from pipeline_pkg.parser.statistics.text import Array


class KnownTags(Feature):
    is_statistic = False

    @staticmethod
    def extract(dataset: Dataset) -> Array:
        allowed = dataset.known_tags
        shares = allowed / allowed.sum(1, keepdims=True).clip(1)
        columns = 2 * GAIN * np.column_stack([shares, allowed.any(1)]).astype(np.float16)
        return columns if allowed.any() else columns[:, :0]

    @classmethod
    def sizes(cls, dataset: Dataset, purpose: Purpose) -> list[int] | None:
        return [len(TAGS) + 1] if purpose == "evidence" else None
