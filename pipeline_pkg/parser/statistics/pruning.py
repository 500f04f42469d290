"""Tables that can be given away: in no order of the text and, for the light model, small.

To a network, a word that is left out is an unseen one. So it learns to parse those too.
"""

import numpy as np

from pipeline_pkg.parser.statistics.tables import Table, Tables
from pipeline_pkg.parser.statistics.text import SPELLINGS, Array, ranks

MOST_KEYS, _LEAST_COUNT = 6000, 2
_LARGEST_HALF = float(np.finfo(np.float16).max)


def sorted_by_count(tables: Tables) -> Tables:
    """Sort the keys, which as they were counted spell out the text's new words in turn."""
    keys = {
        name: (np.array(list(tables[name].rows)), -tables[name].counts[:-1]) for name in SPELLINGS
    }
    return _selected(tables, {name: np.lexsort(columns) for name, columns in keys.items()})


def pruned(tables: Tables) -> Tables:
    """Keep the commonest keys, at half precision."""
    kept = {name: np.flatnonzero(_commonest(tables[name].counts[:-1])) for name in SPELLINGS}
    found = {}
    for name, table in _selected(tables, kept).items():
        values = table.values
        halves = np.where(abs(values) < _LARGEST_HALF, values, 0).astype(np.float16)
        found[name] = table._replace(values=np.where(halves == 0, values, halves))
    return {name: table for name, table in found.items() if not name.startswith("ratings/")}


def _selected(tables: Tables, rows: dict[str, Array]) -> Tables:
    """Keep some rows of each grouping, in a new order."""
    found = dict(tables)
    for name, table in tables.items():
        grouping = name.rpartition("/")[2]
        if grouping in rows:
            keys, kept = list(table.rows), rows[grouping]
            found[name] = Table.of(
                [keys[row] for row in kept], table.counts[kept], table.values[kept]
            )
    return found


def _commonest(counts: Array) -> Array:
    """A table cannot be empty, so its commonest key stays in any case."""
    rank = ranks(counts)
    return (rank < MOST_KEYS) & (counts >= _LEAST_COUNT) | (rank == 0)
