"""Concreteness ratings: the norms of Brysbaert et al. (2014), or a table on a stated scale."""

from collections.abc import Sequence
from math import isnan, nan
from pathlib import Path

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc.words import fold
from pipeline_pkg.io.tables import (
    Column,
    NoHeaderError,
    Records,
    find_header,
    read_pairs,
    read_table,
)

LOWEST, HIGHEST = 1, 5
_WORD_NAMES = ("Word", "lemma", "term")
_SCORE_NAMES = ("Conc.M", "concreteness", "score", "rating", "mean")


def read_ratings(
    path: Path,
    scale: Sequence[float] | None = None,
    word: str | None = None,
    score: str | None = None,
) -> dict[str, float]:
    """Return each word's rating, brought from 1 to 5 and divided by 5. Repeats get their mean.

    `scale` is the most abstract and the most concrete score. `word` and `score` name columns.
    """
    abstract, concrete = scale or (LOWEST, HIGHEST)
    ratings: dict[str, list[float]] = {}
    for line, (form, *cells) in _rows(path, bool(scale), word, score):
        rating = _number(cells[0]) if cells and not any(cells[1:]) else nan
        if not form or not min(abstract, concrete) <= rating <= max(abstract, concrete):
            raise InputError.at(
                path,
                line,
                f"expected a word and a rating from {abstract:g} to {concrete:g}, found {form!r} "
                f"and {' '.join(cells)!r}. Correct or remove the row, or give --ratings-scale.",
            )
        if scale:
            rating = LOWEST + (HIGHEST - LOWEST) * (rating - abstract) / (concrete - abstract)
        ratings.setdefault(fold(form), []).append(rating)
    if not ratings:
        raise InputError(
            f"{path} has no ratings. Give a row for each word and, if there are more than two "
            "columns, name them as data.ratings_columns.word and data.ratings_columns.score."
        )
    return {form: sum(values) / len(values) / HIGHEST for form, values in ratings.items()}


def _rows(path: Path, has_scale: bool, word: str | None, score: str | None) -> Records:
    scores = _SCORE_NAMES if has_scale else _SCORE_NAMES[:1]
    columns = [Column([word] if word else _WORD_NAMES), Column([score] if score else scores)]
    try:
        find_header(path, columns)
    except NoHeaderError as error:
        if word or score:
            raise
        if not has_scale:
            remedy = "For another table, state its scale, as in --ratings-scale 1,7."
            raise InputError(f"{error} {remedy}") from error
        return read_pairs(path, lambda cell: not isnan(_number(cell)))
    return read_table(path, columns)


def _number(text: str) -> float:
    try:
        # No scale of ratings runs to thousands, so a comma can only be a decimal mark.
        return float(text.strip().strip('"').replace(",", "."))
    except ValueError:
        return nan
