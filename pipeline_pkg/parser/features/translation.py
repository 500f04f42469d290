"""What a token borrows from the words of its sentence's translation that it is linked to."""

import numpy as np

from pipeline_pkg.doc import RELATIONS, TAGS, Sentence
from pipeline_pkg.parser.dataset import Dataset
from pipeline_pkg.parser.interlinear.borrowing import GAIN, Borrowed, borrow, end_to_end, width_of
from pipeline_pkg.parser.parts import ANALYSIS_SIZE, Purpose
from pipeline_pkg.parser.statistics.text import Array

_LABELS = len(TAGS) + len(RELATIONS)


class Translation(Borrowed):
    @staticmethod
    def extract(dataset: Dataset) -> Array:
        return end_to_end(map(_columns, dataset.sentences, dataset.links), dataset.lengths)

    @classmethod
    def sizes(cls, dataset: Dataset, purpose: Purpose) -> list[int] | None:
        return [width_of(ANALYSIS_SIZE, _LABELS) + _LABELS] if purpose == "evidence" else None


def _columns(sentence: Sentence, links: Array | None) -> list[Array] | None:
    if links is None or not (analysis := sentence.evidence and sentence.evidence.translation):
        return None
    # A token without a link may stand for any word that is left over.
    loose, spare = (1 - links.sum(1)).clip(0), (1 - links.sum(0)).clip(0)
    leftover = (spare @ analysis.labels.astype(np.float32) / (loose.sum() + 1)).clip(max=1)
    return [*borrow(analysis, links), GAIN * np.sqrt(np.outer(loose, leftover))]
