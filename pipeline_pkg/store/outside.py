"""Scores of spans and arcs from outside. A model carries them, so it names sentences by digests."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pipeline_pkg.base.files import digest_of
from pipeline_pkg.doc.words import fold
from pipeline_pkg.store.parquet import TEXT, VECTOR, Artifact

# Both are [word, word], flat: first and last, or head and dependent, with itself for the root.
OUTSIDE_SCORES = Artifact("outside_scores", 1, sentence=TEXT, spans=VECTOR, arcs=VECTOR)


def key_of(words: Sequence[str]) -> str:
    return digest_of(list(map(fold, words)))[:24]


class OutsideScores:
    def __init__(self, path: Path) -> None:
        self._table = OUTSIDE_SCORES.table(path)
        self._rows = {key: row for row, key in enumerate(self._table["sentence"].to_pylist())}

    def of(self, words: Sequence[str], kind: str) -> NDArray[np.float32]:
        row = self._rows.get(key_of(words))
        found = None if row is None else self._table[kind][row].values
        flat = np.zeros(len(words) ** 2, np.float32) if found is None else found.to_numpy()
        return flat.reshape(len(words), -1)
