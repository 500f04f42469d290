"""The one schema of sentences, whether they are tokenised, gold, corrected or parsed."""

from collections.abc import Iterable, Iterator
from itertools import repeat
from pathlib import Path

import numpy as np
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


def write_sentences(path: Path, sentences: Iterable[Sentence], group_rows: int = 0) -> None:
    SENTENCES.write(path, map(_row, sentences), group_rows)


def read_sentences(path: Path, *columns: str) -> Iterator[Sentence]:
    """Read every column, or some."""
    return map(sentence_of, SENTENCES.rows(path, *columns))


def lengths_in(path: Path, column: str = "tokens") -> NDArray[np.int64]:
    with SENTENCES.open(path) as file:
        parts = [pc.list_value_length(rows[column]) for rows in file.iter_batches(columns=[column])]
    return np.concatenate([np.zeros(0, np.int64), *parts])


def sentence_of(row: Row) -> Sentence:
    columns = (row.get(name) or repeat(None) for name in list(_TOKEN_COLUMNS)[1:])
    return Sentence(
        tokens_from(row.get("tokens") or (), *columns),
        row.get("words") or [],
        row.get("comments") or (),
        [Token(**fields) for fields in row.get("multiwords") or ()],
        [Token(**fields) for fields in row.get("empty_nodes") or ()],
        [constituent(fields.values()) for fields in row.get("constituents") or ()],
        row.get("filled") or (),
        row.get("image_id") or "",
        row.get("sentence") or 0,
    )


def _row(sentence: Sentence) -> Row:
    columns = zip(_TOKEN_COLUMNS, zip(*sentence.tokens, strict=True), strict=False)
    given = {name: cells for name, cells in columns if cells.count(None) < len(cells)}
    return sentence._asdict() | {"sentence": sentence.number, "tokens": []} | given
