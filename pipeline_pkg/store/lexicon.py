"""What is known of each word: its count, its vector, its cluster and its traits."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pipeline_pkg.doc.words import Vocabulary
from pipeline_pkg.store.parquet import BOOL, FLOAT, INT, TEXT, TEXTS, VECTOR, Artifact

_TRAITS = "concreteness end linker auxiliary participle finite conjunction adverbial"

VOCABULARY = Artifact("vocabulary", 1, word=TEXT, count=INT)
VECTORS = Artifact("vectors", 1, word=TEXT, vector=VECTOR)
PRETERMINALS = Artifact("preterminals", 1, centroid=VECTOR, words=TEXTS)
STATISTICS = Artifact(
    "statistics", 1, word=TEXT, head_initial=BOOL, **dict.fromkeys(_TRAITS.split(), FLOAT)
)
# A row is a word, or else a state. The first of each is the pause.
PAUSES = Artifact(
    "pauses", 1, model=INT, word=TEXT, counts=VECTOR, head_initial=BOOL, reads_punctuation=BOOL
)


def read_vocabulary(path: Path) -> Vocabulary:
    return Vocabulary(row["word"] for row in VOCABULARY.rows(path, "word"))


def read_counts(vocabulary: Path) -> NDArray[np.float64]:
    return VOCABULARY.table(vocabulary)["count"].to_numpy().astype(float)
