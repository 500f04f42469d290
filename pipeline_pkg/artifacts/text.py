"""A corpus's captions and tokens, and the tables of its language."""

from pathlib import Path

from pipeline_pkg.artifacts.parquet import BOOL, BOOLS, INT, TEXT, TEXTS, Artifact
from pipeline_pkg.core.words import Language

CAPTIONS = Artifact("captions", 1, image_id=TEXT, caption=TEXT)
LANGUAGE = Artifact("language", 1, word=TEXT, lemma=TEXT, stop=BOOL)
TOKENS = Artifact(
    "tokens", 1, sentence=INT, image_id=TEXT, caption=TEXT, words=TEXTS, lemmas=TEXTS, stop=BOOLS
)


def read_language(path: Path) -> Language:
    rows = list(LANGUAGE.rows(path))
    stop_words = frozenset(row["word"] for row in rows if row["stop"])
    return Language({row["word"]: row["lemma"] for row in rows}, stop_words)
