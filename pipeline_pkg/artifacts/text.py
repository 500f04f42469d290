"""A corpus's captions and tokens, and the tables of its language."""

from collections.abc import Iterator, Sequence
from itertools import compress, count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pipeline_pkg.artifacts.parquet import BOOL, BOOLS, INT, TEXT, TEXTS, Artifact
from pipeline_pkg.core.words import Language, fold

CAPTIONS = Artifact("captions", 1, image_id=TEXT, caption=TEXT)
LANGUAGE = Artifact("language", 1, word=TEXT, lemma=TEXT, stop=BOOL)
TOKENS = Artifact(
    "tokens",
    2,
    sentence=INT,
    image_id=TEXT,
    caption=TEXT,
    words=TEXTS,
    lemmas=TEXTS,
    stop=BOOLS,
    tokens=TEXTS,
)


def read_language(path: Path) -> Language:
    words, lemmas, stops = LANGUAGE.table(path).to_pydict().values()
    words = list(map(fold, words))
    return Language(dict(zip(words, lemmas, strict=True)), frozenset(compress(words, stops)))


def read_tokens(path: Path) -> Iterator[list[str]]:
    return (row["tokens"] for row in TOKENS.rows(path, "tokens"))


def token_counts(path: Path) -> NDArray[np.int64]:
    return np.fromiter(map(len, read_tokens(path)), np.int64)


def places_of_sample(rest: Sequence[Path]) -> Iterator[int]:
    """Yield the places in a divided text that the shards of its `rest` leave free."""
    free = 0
    for row in (row for path in rest for row in TOKENS.rows(path, "sentence")):
        yield from range(free, row["sentence"])
        free = row["sentence"] + 1
    yield from count(free)
