"""A split's artifacts side by side, as sentences."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipeline_pkg.artifacts.grounding import CONCRETENESS, SPANS
from pipeline_pkg.artifacts.text import TOKENS
from pipeline_pkg.artifacts.transfer import CUES, cues_of
from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.sentence import Cues, RewardedSpan, Sentence

_COLUMNS = {
    TOKENS: ("image_id", "words", "tokens"),
    CONCRETENESS: ("concreteness",),
    SPANS: ("spans",),
    CUES: Cues._fields,
}
# The columns that come before the cues'
_PLAIN = 5


class Corpus:
    """Read a few row groups at a time. With `images`, it holds only the captions of those.

    The files are the tokens, concreteness and spans and, for an experiment that has them, the cues.
    """

    def __init__(self, files: Sequence[Path], images: Collection[str] | None = None) -> None:
        self._images = None if images is None else pa.array(list(images), pa.string())
        self._parts = [
            (artifact, artifact.open(path), columns)
            for path, (artifact, columns) in zip(files, _COLUMNS.items(), strict=False)
        ]
        if len({file.metadata.num_rows for _, file, _ in self._parts}) > 1:
            raise InputError(f"{', '.join(map(str, files))} differ in length. Rebuild them.")
        self.groups = range(self._parts[0][1].num_row_groups)

    def read(self, groups: Sequence[int]) -> pa.RecordBatch:
        rows = pa.record_batch(
            {
                name if artifact is not CUES else f"cue_{name}": column.combine_chunks()
                for artifact, file, names in self._parts
                for name, column in zip(
                    names, artifact.read(file, groups, *names).columns, strict=True
                )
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
    plain = rows.select(range(_PLAIN)).to_pylist()
    rest = rows.select(range(_PLAIN, rows.num_columns))
    cues = cues_of(rest.rename_columns(Cues._fields)) if rest.num_columns else [None] * len(plain)
    return [
        Sentence(**row, rewarded=[RewardedSpan(**span) for span in spans], cues=own)
        for row, own in zip(plain, cues, strict=True)
        for spans in [row.pop("spans")]
    ]
