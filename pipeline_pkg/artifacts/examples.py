"""A user's corrected trees, as they were given or as a model has completed them."""

from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa

from pipeline_pkg.artifacts.parquet import FLOATS, INTS, TEXTS, Artifact
from pipeline_pkg.core.example import Example

EXAMPLES = Artifact(
    "examples",
    1,
    tokens=TEXTS,
    tags=TEXTS,
    heads=INTS,
    relations=TEXTS,
    written=TEXTS,
    comments=TEXTS,
    rows=pa.list_(TEXTS),
    head_probabilities=FLOATS,
)


def store_examples(path: Path, examples: Iterable[Example]) -> None:
    EXAMPLES.write(path, (example._asdict() for example in examples))


def load_examples(path: Path | None) -> list[Example]:
    return [Example(**row) for row in EXAMPLES.rows(path)] if path else []
