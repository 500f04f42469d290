"""The one schema of sentences, whether they are tokenised, gold, corrected or parsed."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise, repeat
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pipeline_pkg.doc import Sentence, Token
from pipeline_pkg.doc.sentence import tokens_from
from pipeline_pkg.doc.tree import constituent
from pipeline_pkg.store.parquet import FLOAT, FLOATS, INT, INTS, TEXT, TEXTS, Artifact, Row, records

# A list for each field of Token, in their order. One that is empty throughout is null.
_TOKEN_COLUMNS = {
    **dict.fromkeys(["tokens", "lemmas", "tags", "xpos", "features"], TEXTS),
    "heads": INTS,
    **dict.fromkeys(["relations", "enhanced", "misc"], TEXTS),
    "head_probabilities": FLOATS,
}
_ROWS = records(**dict.fromkeys(Token._fields, TEXT) | {"head": INT, "head_probability": FLOAT})
SENTENCES = Artifact(
    "sentences",
    1,
    sentence=INT,
    image_id=TEXT,
    comments=TEXTS,
    words=TEXTS,
    **_TOKEN_COLUMNS,
    multiwords=_ROWS,
    empty_nodes=_ROWS,
    constituents=records(start=INT, end=INT, label=TEXT, probability=FLOAT),
    filled=TEXTS,
)
# All that a model may read of a sentence
BARE = ("sentence", "image_id", "words", "tokens")
# As Python objects, sentences are large.
_CONVERTED_ROWS = 500


def write_sentences(path: Path, sentences: Iterable[Sentence], group_rows: int = 0) -> None:
    SENTENCES.write(path, map(_row, sentences), group_rows)


def read_sentences(path: Path, *columns: str) -> Iterator[Sentence]:
    """Read every column, or some."""
    for group in SENTENCES.groups(path, *columns):
        for rows in group.to_batches(_CONVERTED_ROWS):
            yield from sentences_in(rows)


def lengths_in(path: Path, column: str = "tokens") -> NDArray[np.int64]:
    parts = (_sizes(group[column]) for group in SENTENCES.groups(path, column))
    return np.concatenate([np.zeros(0, np.int64), *parts])


def comments_in(path: Path) -> Iterator[str]:
    for group in SENTENCES.groups(path, "comments"):
        yield from pc.list_flatten(group["comments"]).to_pylist()


def sentences_in(rows: pa.RecordBatch) -> list[Sentence]:
    """Convert a column at a time, which is far faster than a row at a time."""
    given = {name: rows[name] for name in rows.schema.names if rows[name].null_count < len(rows)}
    sizes = _sizes(given["tokens"]) if "tokens" in given else np.zeros(len(rows), np.int64)
    columns = (_cells(given.get(name), sizes) for name in _TOKEN_COLUMNS)
    tokens = tokens_from(*columns) if sizes.any() else []

    def plain(name: str) -> list[Any]:
        return given[name].to_pylist() if name in given else [None] * len(rows)

    def made(name: str, make: Callable[[Any], Any]) -> list[list[Any]]:
        if name not in given:
            return [[] for _ in range(len(rows))]
        fields = (field.to_pylist() for field in given[name].flatten().flatten())
        return _cut(list(map(make, zip(*fields, strict=True))), _sizes(given[name]))

    fields = [
        _cut(tokens, sizes),
        (words or [] for words in plain("words")),
        (comments or () for comments in plain("comments")),
        made("multiwords", Token._make),
        made("empty_nodes", Token._make),
        made("constituents", constituent),
        (filled or () for filled in plain("filled")),
        (name or "" for name in plain("image_id")),
        (number or 0 for number in plain("sentence")),
    ]
    return list(map(Sentence, *fields))


def _sizes(lists: pa.Array) -> NDArray[np.int64]:
    return pc.list_value_length(lists).fill_null(0).to_numpy()


def _cut(items: list[Any], sizes: NDArray[np.int64]) -> list[list[Any]]:
    return [items[start:end] for start, end in pairwise([0, *sizes.cumsum().tolist()])]


def _cells(lists: pa.Array | None, sizes: NDArray[np.int64]) -> Iterable[Any]:
    """Return a column's cell for each token, of sentences that have so many."""
    if lists is None:
        return repeat(None)
    is_given = np.repeat(_sizes(lists) > 0, sizes)
    return lists.flatten().take(pa.array(is_given.cumsum() - 1, mask=~is_given)).to_pylist()


def _row(sentence: Sentence) -> Row:
    columns = zip(_TOKEN_COLUMNS, zip(*sentence.tokens, strict=True), strict=False)
    given = {name: cells for name, cells in columns if cells.count(None) < len(cells)}
    return sentence._asdict() | {"sentence": sentence.number, "tokens": []} | given
