"""The tags and relations that tokens borrow from translations and glosses, pooled by word."""

import numpy as np

from pipeline_pkg.doc.universal import RELATIONS, TAGS
from pipeline_pkg.parser.statistics.tables import Table, Tables
from pipeline_pkg.parser.statistics.text import Array, totals

# How many of the labels each grouping keeps. The tags come first.
_ALL = len(TAGS) + len(RELATIONS)
_WIDTHS = {
    "translation/word": _ALL,
    "translation/stem": len(TAGS),
    "translation/suffix2": _ALL,
    "translation/prefix2": len(TAGS),
    "gloss/word": _ALL,
    "gloss/stem": len(TAGS),
}
EQUIVALENTS_WIDTH = sum(_WIDTHS.values()) + len(_WIDTHS)


def with_equivalents(tables: Tables, rows: dict[str, Array], borrowed: dict[str, Array]) -> Tables:
    """Pool each kind's [token, label], whose last column says that the token had such evidence."""
    damping, pooled = tables["word"].counts[rows["word"]].clip(1) ** -0.5, {}
    for name, width in _WIDTHS.items():
        kind, grouping = name.split("/")
        if borrowed[kind].any():
            keys = tables[grouping].rows
            weights = 1 if grouping == "word" else damping[:, None]
            sums = totals(rows[grouping], borrowed[kind] * weights, len(keys) + 1)[:-1]
            pooled[name] = Table.of(keys, sums[:, -1], sums[:, :width])
    return tables | pooled


def equivalents(tables: Tables, rows: dict[str, Array]) -> Array:
    """Return [token, EQUIVALENTS_WIDTH], or no column for a text that has borrowed nothing."""
    if not any(name in tables for name in _WIDTHS):
        return np.zeros((len(rows["word"]), 0), np.float16)
    columns = []
    for name, width in _WIDTHS.items():
        found = rows[name.partition("/")[2]]
        if name not in tables:
            columns.append(np.zeros((len(found), width + 1), np.float16))
            continue
        _, counts, sums = tables[name]
        means = np.column_stack([np.sqrt(sums / (counts[:, None] + 0.5)), counts / (counts + 3)])
        columns.append(means.astype(np.float16)[found])
    return np.hstack(columns)
