"""Concreteness lookup."""

from collections.abc import Mapping
from pathlib import Path

from pipeline_pkg.data.artifacts import RATINGS
from pipeline_pkg.data.words import fold


def read_concreteness(path: Path) -> dict[str, float]:
    return {row["word"]: row["concreteness"] for row in RATINGS.rows(path)}


def look_up(ratings: Mapping[str, float], word: str, lemma: str) -> float | None:
    """Return the concreteness of the word's form, else of its lemma, if either is rated."""
    return ratings.get(fold(word), ratings.get(lemma))
