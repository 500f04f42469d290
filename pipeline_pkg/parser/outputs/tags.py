"""Each token's universal part of speech."""

from collections.abc import Mapping, Sequence

import numpy as np

from pipeline_pkg.doc import PUNCTUATION, TAGS, Sentence
from pipeline_pkg.parser.parts import Tagger
from pipeline_pkg.parser.statistics.text import Array


class Tags(Tagger):
    column, weight = "upos", 0.5

    def __init__(self, size: int, pair_widths: Mapping[str, int], labels: Sequence[str]) -> None:
        super().__init__(size, pair_widths, TAGS)

    @classmethod
    def labels_in(cls, examples: Sequence[Sentence]) -> list[str]:
        return []

    def target(self, sentence: Sentence) -> Array:
        if not sentence.scores:
            return super().target(sentence)
        tags = np.full(len(sentence.tokens), TAGS.index(PUNCTUATION))
        tags[sentence.positions] = sentence.scores.tags
        return tags
