"""Tables that are small enough to carry: the commonest keys, at half precision.

To a network, a word that is left out is an unseen one. So it learns to parse those too.
"""

import numpy as np

from pipeline_pkg.transfer.statistics.tables import Table, Tables
from pipeline_pkg.transfer.statistics.text import SPELLINGS, Array, ranks

MOST_KEYS, _LEAST_COUNT = 6000, 2
_LARGEST_HALF = float(np.finfo(np.float16).max)


def pruned(tables: Tables) -> Tables:
    kept = {name: _commonest(tables[name].counts[:-1]) for name in SPELLINGS}
    found = {}
    for name, table in tables.items():
        kind, _, grouping = name.rpartition("/")
        if grouping in kept:
            table = (_pairs if kind == "pairs" else _rows)(table, kept[grouping])
        values = table.values
        halves = np.where(abs(values) < _LARGEST_HALF, values, 0).astype(np.float16)
        found[name] = table._replace(values=np.where(halves == 0, values, halves))
    return {name: table for name, table in found.items() if not name.startswith("ratings/")}


def _commonest(counts: Array) -> Array:
    """A table cannot be empty, so its commonest key stays in any case."""
    rank = ranks(counts)
    return (rank < MOST_KEYS) & (counts >= _LEAST_COUNT) | (rank == 0)


def _rows(table: Table, is_kept: Array) -> Table:
    keys = [key for key, row in table.rows.items() if is_kept[row]]
    return Table.of(keys, table.counts[:-1][is_kept], table.values[:-1][is_kept])


def _pairs(table: Table, is_kept: Array) -> Table:
    """Number the pairs afresh, as `text.pair_codes` would."""
    # After the groups come the unseen one, and a sentence's edge.
    is_kept = np.append(is_kept, [True, True])
    first, second = np.divmod(np.array(list(table.rows), int), len(is_kept))
    both, number = is_kept[first] & is_kept[second], is_kept.cumsum() - 1
    codes = number[first[both]] * is_kept.sum() + number[second[both]]
    # No pair has the code -1, which keeps the table from being empty.
    return Table.of([-1, *codes], np.append(0, table.counts[:-1][both]))
