"""Translations and glosses, parsed and aligned. Matrices are stored row by row, as flat lists."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, repeat
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.dictionary import Dictionary, Entry
from pipeline_pkg.doc.evidence import Analysis, Evidence
from pipeline_pkg.store.parquet import (
    FLOAT,
    HALVES,
    INT,
    INTS,
    TEXT,
    TEXTS,
    Artifact,
    Row,
    kind_of,
    records,
)
from pipeline_pkg.store.transfer import ENCODINGS, arrays

_ANALYSES = ("glossed", "translation")
_MATRICES = [f"{name}_{part}" for name in _ANALYSES for part in Analysis._fields[1:]]
_COLUMNS = {
    **dict.fromkeys(["glosses", *_ANALYSES], TEXTS),
    "known_tags": pa.list_(TEXTS),
    **dict.fromkeys([*_MATRICES, "affinities"], HALVES),
}
LINKS = Artifact(
    "links",
    1,
    sentence=INT,
    tokens=TEXTS,
    links=records(token=INT, word=INT, weight=FLOAT),
    **_COLUMNS,
)
DICTIONARY = Artifact("dictionary", 1, word=TEXT, tags=TEXTS, lemma=TEXT, gloss=TEXT)
SOURCE_EVIDENCE = Artifact(
    "source_evidence",
    1,
    view=TEXT,
    words=TEXTS,
    tags=TEXTS,
    heads=INTS,
    relations=TEXTS,
    rows=INTS,
    **_COLUMNS,
)


def evidence_row(evidence: Evidence) -> Row:
    row: Row = {"glosses": evidence.glosses, "known_tags": evidence.tags}
    for name in _ANALYSES:
        if analysis := getattr(evidence, name):
            words, *matrices = analysis
            row[name] = words
            for part, matrix in zip(Analysis._fields[1:], matrices, strict=True):
                row[f"{name}_{part}"] = matrix.ravel()
    return row | (
        {} if evidence.affinities is None else {"affinities": evidence.affinities.ravel()}
    )


def evidence_in(table: pa.Table, lengths: list[int]) -> Iterator[Evidence]:
    """Read the rows of sentences that have so many tokens."""
    flat = {name: arrays(table[name]) for name in [*_MATRICES, "affinities"]}
    for at, row in enumerate(table.select(["glosses", "known_tags", *_ANALYSES]).to_pylist()):
        found: dict[str, Any] = {}
        for name in filter(row.get, _ANALYSES):
            parts = (flat[f"{name}_{part}"][at] for part in Analysis._fields[1:])
            found[name] = Analysis(row[name], *(p.reshape(len(row[name]), -1) for p in parts))
        if words := row["translation"]:
            found["affinities"] = np.reshape(flat["affinities"][at], (lengths[at], len(words), -1))
        yield Evidence(row["glosses"] or (), row["known_tags"] or (), **found)


def write_dictionary(path: Path, dictionary: Dictionary) -> None:
    DICTIONARY.write(
        path, ({"word": word} | dictionary[word]._asdict() for word in sorted(dictionary))
    )


def read_stored_dictionary(path: Path | None) -> Dictionary:
    return {row.pop("word"): Entry(**row) for row in (DICTIONARY.rows(path) if path else ())}


def with_evidence(sentences: Iterable[Sentence], files: Sequence[Path]) -> Iterator[Sentence]:
    """Give a split's sentences any links, and their vectors from shards that take turns."""

    def vectors_in(path: Path) -> Iterator[NDArray[np.float16] | None]:
        with ENCODINGS.open(path) as file:
            for group in range(file.num_row_groups):
                found = arrays(file.read_row_group(group)["vectors"])
                yield from (vectors.copy() if len(vectors) else None for vectors in found)

    def evidence_of(path: Path) -> Iterator[Evidence]:
        with LINKS.open(path) as file:
            for group in range(file.num_row_groups):
                rows = file.read_row_group(group)
                yield from evidence_in(rows, pc.list_value_length(rows["tokens"]).to_pylist())

    links = [evidence_of(path) for path in files if kind_of(path) == LINKS.name]
    shards = [vectors_in(path) for path in files if kind_of(path) != LINKS.name]
    for sentence, shard in zip(sentences, cycle(shards or [repeat(None)]), strict=False):
        yield sentence._replace(encoding=next(shard), evidence=next(links[0]) if links else None)
