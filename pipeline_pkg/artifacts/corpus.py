"""A split's artifacts side by side, as sentences."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipeline_pkg.artifacts.grounding import CONCRETENESS, SPANS
from pipeline_pkg.artifacts.text import TOKENS
from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.sentence import RewardedSpan, Sentence


class Corpus:
    """Read a few row groups at a time. With `images`, it holds only the captions of those."""

    def __init__(self, files: Sequence[Path], images: Collection[str] | None = None) -> None:
        tokens, concreteness, spans = files
        self._images = None if images is None else pa.array(list(images), pa.string())
        self._columns = {
            "image_id": TOKENS.open(tokens),
            "words": TOKENS.open(tokens),
            "concreteness": CONCRETENESS.open(concreteness),
            "spans": SPANS.open(spans),
        }
        if len({file.metadata.num_rows for file in self._columns.values()}) > 1:
            raise InputError(f"{', '.join(map(str, files))} differ in length. Rebuild them.")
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
