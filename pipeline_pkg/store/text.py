"""A file's captions once they are in splits, their language's tables, and its division of words."""

from itertools import compress
from pathlib import Path

from pipeline_pkg.doc import Language, fold
from pipeline_pkg.doc.division import Division, Gap
from pipeline_pkg.store.model import damaged
from pipeline_pkg.store.parquet import BOOL, FLOATS, INT, TEXT, TEXTS, Artifact

CAPTIONS = Artifact("captions", 1, image_id=TEXT, caption=TEXT)
LANGUAGE = Artifact("language", 1, word=TEXT, lemma=TEXT, stop=BOOL)
DIVISION = Artifact("division", 1, cue=INT, weights=FLOATS, part=TEXT, words=TEXTS)


def read_language(path: Path | None) -> Language:
    """Read the tables. Without a file, each word is its own lemma."""
    words, lemmas, stops = LANGUAGE.table(path).to_pydict().values() if path else ([], [], [])
    words = list(map(fold, words))
    return Language(dict(zip(words, lemmas, strict=True)), frozenset(compress(words, stops)))


def write_division(path: Path, division: Division) -> None:
    weights = [{"cue": cue, "weights": row} for cue, row in sorted(division.weights.items())]
    parts = [{"part": part, "words": words} for part, words in sorted(division.respellings.items())]
    DIVISION.write(path, [*weights, *parts])


def read_division(path: Path | None) -> Division:
    """Without a file, the rules alone divide."""
    rows = list(DIVISION.rows(path)) if path else []
    weights = {row["cue"]: row["weights"] or () for row in rows if row["cue"] is not None}
    if path and any(len(row) != len(Gap) or None in row for row in weights.values()):
        raise damaged(path)
    return Division(weights, {row["part"]: row["words"] for row in rows if row["words"]})
