"""A file's captions once they are divided into splits, and the tables of their language."""

from itertools import compress
from pathlib import Path

from pipeline_pkg.doc import Language, fold
from pipeline_pkg.store.parquet import BOOL, TEXT, Artifact

CAPTIONS = Artifact("captions", 1, image_id=TEXT, caption=TEXT)
LANGUAGE = Artifact("language", 1, word=TEXT, lemma=TEXT, stop=BOOL)


def read_language(path: Path | None) -> Language:
    """Read the tables. Without a file, each word is its own lemma."""
    words, lemmas, stops = LANGUAGE.table(path).to_pydict().values() if path else ([], [], [])
    words = list(map(fold, words))
    return Language(dict(zip(words, lemmas, strict=True)), frozenset(compress(words, stops)))
