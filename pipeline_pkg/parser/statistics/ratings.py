"""Concreteness as the network for captions reads it: as ranks, so that any scale serves."""

from collections.abc import Sequence

import numpy as np

from pipeline_pkg.parser.statistics.tables import Table, Tables
from pipeline_pkg.parser.statistics.text import SPELLINGS, Array, Text, totals

_GROUPINGS = ("word", "suffix3", "stem")
RATINGS_WIDTH = 2 * len(_GROUPINGS)


def with_ratings(
    tables: Tables, sentences: Sequence[Sequence[str]], ratings: Sequence[Sequence[float]]
) -> Tables:
    """Pool each token's rating into the tables, by word, ending and stem. 0 is no rating."""
    # It takes most of a second to import.
    from scipy.stats import rankdata

    text, flat = Text(sentences), np.concatenate(ratings)
    if not (is_rated := flat > 0).any():
        return tables
    ranks = np.zeros(len(flat))
    ranks[is_rated] = 4 * (rankdata(flat[is_rated]) - 0.5) / is_rated.sum() - 2
    # Each word has one vote in its groups, however common it is.
    votes = np.column_stack([ranks, is_rated]) / np.bincount(text.ids)[text.ids, None]
    pooled = {}
    for name in _GROUPINGS:
        keys, rows = tables[name].rows, tables[name].find(map(SPELLINGS[name], text.words))
        sums, counts = totals(rows[text.ids], votes, len(keys) + 1)[:-1].T
        values = np.column_stack([sums / counts.clip(1), counts.clip(max=1)])
        pooled[f"ratings/{name}"] = Table.of(keys, counts, values)
    return tables | pooled


def rating_inputs(tables: Tables, rows: dict[str, Array]) -> Array:
    """Return [token, RATINGS_WIDTH], which is all zeros for a corpus without ratings."""
    if "ratings/word" not in tables:
        return np.zeros((len(rows["word"]), RATINGS_WIDTH), np.float16)
    return np.hstack([tables[f"ratings/{name}"].values[rows[name]] for name in _GROUPINGS])
