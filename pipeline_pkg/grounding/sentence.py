"""A sentence with all that the priors know of it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipeline_pkg.data.artifacts import CONCRETENESS, SPANS, TOKENS
from pipeline_pkg.data.frames import Frame
from pipeline_pkg.data.words import Language
from pipeline_pkg.errors import InputError
from pipeline_pkg.grounding.alignment import Dice, content_lemmas, link
from pipeline_pkg.grounding.concreteness import look_up
from pipeline_pkg.grounding.spans import RewardedSpan, rewarded_spans


class Sentence(NamedTuple):
    words: Sequence[str]
    concreteness: Sequence[float]  # 0 for a word without a rating
    rewarded: Sequence[RewardedSpan] = ()
    image_id: str = ""


@dataclass(frozen=True)
class Grounder:
    """Stages 2, 4 and 5 for one new sentence, from the tables that a model keeps."""

    language: Language
    ratings: Mapping[str, float]
    dice: Dice

    def ground(self, words: Sequence[str], frame: Frame | None = None) -> Sentence:
        lemmas = [self.language.lemma(word) for word in words]
        pairs = zip(words, lemmas, strict=True)
        concreteness = [look_up(self.ratings, word, lemma) or 0.0 for word, lemma in pairs]
        if frame is None:
            return Sentence(words, concreteness)
        content = content_lemmas(lemmas, [self.language.is_stop(word) for word in words])
        return Sentence(
            words, concreteness, rewarded_spans(link(content, frame.labels(), self.dice))
        )


class Corpus:
    """A split's artifacts side by side, read a few row groups at a time.

    With `images`, it holds only the captions of those.
    """

    def __init__(
        self,
        tokens: Path,
        concreteness: Path,
        spans: Path,
        *,
        images: Collection[str] | None = None,
    ) -> None:
        self._images = None if images is None else pa.array(list(images), pa.string())
        self._columns = {
            "image_id": TOKENS.open(tokens),
            "words": TOKENS.open(tokens),
            "concreteness": CONCRETENESS.open(concreteness),
            "spans": SPANS.open(spans),
        }
        if len({file.metadata.num_rows for file in self._columns.values()}) > 1:
            raise InputError(
                f"{tokens}, {concreteness} and {spans} differ in length. Rebuild them."
            )
        self.groups = range(self._columns["words"].num_row_groups)

    def read(self, groups: Sequence[int]) -> pa.RecordBatch:
        rows = pa.record_batch(
            {
                name: file.read_row_groups(groups, [name])[name].combine_chunks()
                for name, file in self._columns.items()
            }
        )
        if self._images is None:
            return rows
        return rows.filter(pc.is_in(rows["image_id"], self._images))

    def __iter__(self) -> Iterator[Sentence]:
        for group in self.groups:
            yield from sentences_of(self.read([group]))


def lengths_of(rows: pa.RecordBatch) -> np.ndarray:
    return pc.list_value_length(rows["words"]).to_numpy()


def sentences_of(rows: pa.RecordBatch) -> list[Sentence]:
    return [
        Sentence(
            row["words"],
            row["concreteness"],
            [RewardedSpan(**span) for span in row["spans"]],
            row["image_id"],
        )
        for row in rows.to_pylist()
    ]
