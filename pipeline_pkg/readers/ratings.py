"""Concreteness norms in the layout of Brysbaert et al. (2014)."""

from math import nan
from pathlib import Path

from pipeline_pkg.data.words import fold
from pipeline_pkg.errors import InputError
from pipeline_pkg.readers.tables import read_table

LOWEST, HIGHEST = 1, 5


def read_ratings(path: Path) -> dict[str, float]:
    """Return each word's rating over the top of the scale. Repeated words get their mean."""
    ratings: dict[str, list[float]] = {}
    for line, (word, text) in read_table(path, ["Word", "Conc.M"]):
        try:
            # On this scale a comma can only be a decimal mark.
            rating = float(text.replace(",", "."))
        except ValueError:
            rating = nan
        if not word or not LOWEST <= rating <= HIGHEST:
            raise InputError.at(
                path,
                line,
                f"expected a word and a rating from {LOWEST} to {HIGHEST}, found {word!r} and "
                f"{text!r}. Correct or remove the row.",
            )
        ratings.setdefault(fold(word), []).append(rating)
    if not ratings:
        raise InputError(f"{path} has no ratings. Add a row for each word under the header.")
    return {word: sum(values) / len(values) / HIGHEST for word, values in ratings.items()}
