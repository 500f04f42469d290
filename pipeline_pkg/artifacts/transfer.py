"""What the learnt cues read and give. Matrices are stored row by row, as flat lists."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pipeline_pkg.artifacts.parquet import FLOAT, INT, INTS, TEXT, TEXTS, VECTOR, Artifact, Row
from pipeline_pkg.core.sentence import Cues

_HALVES, _BYTES = pa.list_(pa.float16()), pa.list_(pa.uint8())

CORPUS_STATISTICS = Artifact(
    "corpus_statistics", 1, table=TEXT, key=TEXT, count=FLOAT, values=VECTOR
)
ENCODINGS = Artifact("encodings", 1, sentence=INT, vectors=_HALVES)
CUES = Artifact(
    "cues",
    1,
    sentence=INT,
    arcs=_HALVES,
    spans=_HALVES,
    tags=_BYTES,
    relations=_BYTES,
    marks=_HALVES,
    gaps=_BYTES,
)
SOURCE_TREES = Artifact(
    "source_trees",
    1,
    view=TEXT,
    words=TEXTS,
    tags=TEXTS,
    heads=INTS,
    relations=TEXTS,
    vectors=_HALVES,
)
# Sentences in a row group that has an encoder's vectors
ENCODED_ROWS = 200


def arrays(column: pa.Array) -> list[NDArray[Any]]:
    """Return each list of numbers as an array, without making a Python object of each number."""
    ends = pc.list_value_length(column).fill_null(0).to_numpy().cumsum()
    return np.split(pc.list_flatten(column).to_numpy(), ends[:-1]) if len(column) else []


def cue_row(sentence: int, cues: Cues | None) -> Row:
    """A sentence that is past the cues' limit has nulls."""
    parts = cues._asdict() if cues else {}
    return {"sentence": sentence} | {name: part.ravel() for name, part in parts.items()}


def cues_of(rows: pa.RecordBatch) -> Iterator[Cues | None]:
    columns = (arrays(rows[name]) for name in Cues._fields)
    for is_read, *parts in zip(rows["tags"].is_valid().to_pylist(), *columns, strict=True):
        flat = Cues(*parts)
        n = len(flat.tags)
        squares = {
            name: getattr(flat, name).reshape(n, n) for name in ("arcs", "spans", "relations")
        }
        yield (
            flat._replace(**squares, marks=flat.marks.reshape(len(flat.gaps), n))
            if is_read
            else None
        )


def read_cues(path: Path) -> Iterator[Cues | None]:
    with CUES.open(path) as file:
        for rows in file.iter_batches(ENCODED_ROWS):
            yield from cues_of(rows)


def read_encodings(shards: Sequence[Path]) -> Iterator[NDArray[np.float16]]:
    """Yield each sentence's vectors, flat and in order. The shards take the sentences in turn."""

    def read(path: Path) -> Iterator[NDArray[np.float16]]:
        with ENCODINGS.open(path) as file:
            for group in range(file.num_row_groups):
                yield from arrays(file.read_row_group(group)["vectors"])

    return (
        vectors
        for turn in zip_longest(*map(read, shards))
        for vectors in turn
        if vectors is not None
    )
