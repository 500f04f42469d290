"""A split's artifacts side by side, as sentences."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipeline_pkg.artifacts.grounding import CONCRETENESS, SHARED_PHRASES, SPANS
from pipeline_pkg.artifacts.parquet import kind_of
from pipeline_pkg.artifacts.text import TOKENS
from pipeline_pkg.artifacts.transfer import CUES, cues_of
from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.sentence import Cues, RewardedSpan, Sentence, SharedPhrase

_COLUMNS = {
    TOKENS: ("image_id", "words", "tokens"),
    CONCRETENESS: ("concreteness",),
    SPANS: ("spans",),
    SHARED_PHRASES: ("shared",),
    CUES: Cues._fields,
}
_KINDS = {kind.name: kind for kind in _COLUMNS}
_CUE_COLUMNS = [f"cue_{name}" for name in Cues._fields]


class Corpus:
    """Read a few row groups at a time.

    The files are the tokens, and then any concreteness, spans, cues or shared phrases. With
    `images`, it holds only the captions of those. With `needs_cues`, if there is a file of cues,
    it holds only the sentences that they cover.
    """

    def __init__(
        self, files: Sequence[Path], images: Collection[str] | None = None, needs_cues: bool = False
    ) -> None:
        self._images = None if images is None else pa.array(list(images), pa.string())
        kinds = [TOKENS, *(_KINDS.get(kind_of(path), CONCRETENESS) for path in files[1:])]
        self._needs_cues = needs_cues and CUES in kinds
        self._parts = [
            (kind, kind.open(path), _COLUMNS[kind]) for path, kind in zip(files, kinds, strict=True)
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
        if self._needs_cues:
            rows = rows.filter(rows["cue_tags"].is_valid())
        if self._images is None:
            return rows
        return rows.filter(pc.is_in(rows["image_id"], self._images))

    def sample(self, size: int, longest: int) -> list[Sentence]:
        """Draw evenly, and always alike, from all the sentences of 2 to `longest` words."""
        lengths = [lengths_of(self.read([group])) for group in self.groups]
        usable = [np.flatnonzero((own >= 2) & (own <= longest)) for own in lengths]
        random, counts = np.random.default_rng(0), [len(own) for own in usable]
        shares = random.multivariate_hypergeometric(counts, min(size, sum(counts)))
        return [
            sentence
            for group, own, share in zip(self.groups, usable, shares, strict=True)
            for sentence in sentences_of(self.read([group]).take(random.permutation(own)[:share]))
        ]

    def __iter__(self) -> Iterator[Sentence]:
        for group in self.groups:
            yield from sentences_of(self.read([group]))


def lengths_of(rows: pa.RecordBatch) -> np.ndarray:
    return pc.list_value_length(rows["words"]).to_numpy()


def sentences_of(rows: pa.RecordBatch) -> list[Sentence]:
    cues: Iterable[Cues | None] = [None] * len(rows)
    if _CUE_COLUMNS[0] in rows.schema.names:
        cues = cues_of(rows.select(_CUE_COLUMNS).rename_columns(Cues._fields))
        rows = rows.drop_columns(_CUE_COLUMNS)
    sentences = []
    for row, own in zip(rows.to_pylist(), cues, strict=True):
        rewarded = [RewardedSpan(**span) for span in row.pop("spans", ())]
        shared = [SharedPhrase(**phrase) for phrase in row.pop("shared", ())]
        row.setdefault("concreteness", ())
        sentences.append(Sentence(**row, rewarded=rewarded, cues=own, shared=shared))
    return sentences
