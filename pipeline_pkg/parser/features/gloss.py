"""A token's gloss: the parse of the glosses as plain words, and its Leipzig labels."""

from functools import lru_cache

import numpy as np

from pipeline_pkg.doc import RELATIONS, TAGS, Sentence
from pipeline_pkg.doc.glosses import LABELS, parse_gloss
from pipeline_pkg.parser.dataset import Dataset
from pipeline_pkg.parser.interlinear.borrowing import GAIN, Borrowed, borrow, end_to_end, width_of
from pipeline_pkg.parser.parts import ANALYSIS_SIZE, Purpose
from pipeline_pkg.parser.statistics.text import Array

# Kinds of label, by which a rare one is known
_CATEGORIES = ("Case", "Person", "Number", "Tense", "Aspect", "Mood", "VerbForm", "Voice")


class Gloss(Borrowed):
    @staticmethod
    def extract(dataset: Dataset) -> Array:
        return end_to_end(map(_columns, dataset.sentences), dataset.lengths)

    @classmethod
    def sizes(cls, dataset: Dataset, purpose: Purpose) -> list[int] | None:
        width = width_of(ANALYSIS_SIZE, len(TAGS) + len(RELATIONS)) + len(_described(""))
        return [width] if purpose == "evidence" else None


def _columns(sentence: Sentence) -> list[Array] | None:
    if not ((evidence := sentence.evidence) and evidence.glossed):
        return None
    links = np.eye(len(sentence.tokens), dtype=np.float32)
    return [*borrow(evidence.glossed, links), np.stack(list(map(_described, evidence.glosses)))]


@lru_cache(2**14)
def _described(text: str) -> Array:
    words, labels, unknown = parse_gloss(text)
    count, categories = len(labels) + unknown, {row.features.partition("=")[0] for row in labels}
    shape = [
        *(bool(words or count), bool(words), bool(count and not words), min(count, 4) / 4),
        *(bool(words) and words[0][0].isupper(), len(words) > 1 or " " in "".join(words)),
        *(category in categories for category in _CATEGORIES),
    ]
    return GAIN * np.array([*shape, *(row in labels for row in LABELS)], np.float32)
