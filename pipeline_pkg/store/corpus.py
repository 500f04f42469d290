"""A split's sentences, joined with what later stages have found for each."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc import RewardedSpan, Scores, Sentence
from pipeline_pkg.store.grounding import CONCRETENESS, SPANS
from pipeline_pkg.store.parquet import kind_of
from pipeline_pkg.store.sentences import BARE, SENTENCES, sentences_in
from pipeline_pkg.store.transfer import CUES, scores_of

# What is read of each kind of file, and under which names
_COLUMNS = {
    SENTENCES: dict(zip(BARE, BARE, strict=True)),
    CONCRETENESS: {"concreteness": "concreteness"},
    SPANS: {"spans": "rewarded"},
    CUES: dict(zip(Scores._fields, Scores._fields, strict=True)),
}
_KINDS = {kind.name: kind for kind in _COLUMNS}


class Corpus:
    """Sentences as a model gets them, with no label of the user's, a few row groups at a time.

    The files are the sentences, and then any concreteness, spans or scores of the parser. With
    `images`, it holds only the captions of those. With `needs_scores`, if there is a file of
    scores, it holds only the sentences that they cover.
    """

    def __init__(
        self,
        files: Sequence[Path],
        images: Collection[str] | None = None,
        needs_scores: bool = False,
    ) -> None:
        self._images = None if images is None else pa.array(list(images), pa.string())
        kinds = [SENTENCES, *(_KINDS[kind_of(path)] for path in files[1:])]
        self._needs_scores = needs_scores and CUES in kinds
        self._files = {kind: kind.open(path) for path, kind in zip(files, kinds, strict=True)}
        if len({file.metadata.num_rows for file in self._files.values()}) > 1:
            raise InputError(f"{', '.join(map(str, files))} differ in length. Rebuild them.")
        self.groups = range(self._files[SENTENCES].num_row_groups)

    def read(self, groups: Sequence[int]) -> pa.RecordBatch:
        columns: dict[str, pa.Array] = {}
        for kind, file in self._files.items():
            table = kind.read(file, groups, *_COLUMNS[kind])
            columns |= {new: table[old].combine_chunks() for old, new in _COLUMNS[kind].items()}
        rows = pa.record_batch(columns)
        if self._needs_scores:
            rows = rows.filter(rows["tags"].is_valid())
        if self._images is None:
            return rows
        return rows.filter(pc.is_in(rows["image_id"], self._images))

    def sample(self, size: int, longest: int) -> list[Sentence]:
        """Draw evenly, and always alike, from all the sentences of 2 to `longest` words."""
        lengths = [lengths_of(self.read([group])) for group in self.groups]
        usable = [np.flatnonzero((words >= 2) & (words <= longest)) for words in lengths]
        random, counts = np.random.default_rng(0), list(map(len, usable))
        shares = random.multivariate_hypergeometric(counts, min(size, sum(counts)))
        return [
            sentence
            for group, rows, share in zip(self.groups, usable, shares, strict=True)
            for sentence in sentences_of(self.read([group]).take(random.permutation(rows)[:share]))
        ]

    def __iter__(self) -> Iterator[Sentence]:
        for group in self.groups:
            yield from sentences_of(self.read([group]))


def lengths_of(rows: pa.RecordBatch) -> np.ndarray:
    return pc.list_value_length(rows["words"]).to_numpy()


def sentences_of(rows: pa.RecordBatch) -> list[Sentence]:
    found, names = sentences_in(rows.select(BARE)), rows.schema.names
    columns: dict[str, Iterable[Any]] = {"scores": scores_of(rows)} if "arcs" in names else {}
    if "concreteness" in names:
        columns["concreteness"] = rows["concreteness"].to_pylist()
    if "rewarded" in names:
        columns["rewarded"] = (
            [RewardedSpan(**span) for span in spans] for spans in rows["rewarded"].to_pylist()
        )
    for name, column in columns.items():
        found = [s._replace(**{name: cell}) for s, cell in zip(found, column, strict=True)]
    return found
