"""What the parser reads and gives. Matrices are stored row by row, as flat lists."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pipeline_pkg.doc import Scores
from pipeline_pkg.store.parquet import FLOAT, HALVES, INT, INTS, TEXT, TEXTS, VECTOR, Artifact, Row

_BYTES = pa.list_(pa.uint8())

CORPUS_STATISTICS = Artifact(
    "corpus_statistics", 1, table=TEXT, key=TEXT, count=FLOAT, values=VECTOR
)
ENCODINGS = Artifact("encodings", 1, sentence=INT, vectors=HALVES)
CUES = Artifact(
    "cues",
    1,
    sentence=INT,
    arcs=HALVES,
    spans=HALVES,
    tags=_BYTES,
    relations=_BYTES,
    marks=HALVES,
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
    vectors=HALVES,
)
# Sentences in a row group that has an encoder's vectors
ENCODED_ROWS = 200


def arrays(column: pa.Array) -> list[NDArray[Any]]:
    """Return each list of numbers as an array, without making a Python object of each number."""
    ends = pc.list_value_length(column).fill_null(0).to_numpy().cumsum()
    return np.split(pc.list_flatten(column).to_numpy(), ends[:-1]) if len(column) else []


def score_row(sentence: int, scores: Scores | None) -> Row:
    """Return a sentence's row, which has nulls if it is past the parser's limit."""
    parts = scores._asdict() if scores else {}
    return {"sentence": sentence} | {name: part.ravel() for name, part in parts.items()}


def scores_of(rows: pa.RecordBatch) -> Iterator[Scores | None]:
    columns = (arrays(rows[name]) for name in Scores._fields)
    for is_read, *parts in zip(rows["tags"].is_valid().to_pylist(), *columns, strict=True):
        flat = Scores(*parts)
        n = len(flat.tags)
        squares = {
            name: getattr(flat, name).reshape(n, n) for name in ("arcs", "spans", "relations")
        }
        yield (
            flat._replace(**squares, marks=flat.marks.reshape(len(flat.gaps), n))
            if is_read
            else None
        )
