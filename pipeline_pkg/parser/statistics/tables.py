"""A corpus's statistics: named tables, each with a row for each word, affix, class or pair."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from pipeline_pkg.parser.statistics.text import Array
from pipeline_pkg.store.transfer import CORPUS_STATISTICS

VECTOR_SIZE = 24
CLASSES = {"class12": 12, "class40": 40}
# An unseen word takes the vector and the classes of the last of these that it has in the tables.
BACKOFF = ("suffix1", "suffix2", "suffix3", "word")
# The groupings whose adjacent pairs a network has inputs for. Only the classes' are counted: pairs
# of words, or of endings that are whole words, would quote the text to whoever gets the model.
PAIRED = ("word", "suffix2", *CLASSES)


class Table(NamedTuple):
    """The arrays have one more row than `rows` has keys: zeros, for any key that was not seen."""

    rows: dict[str, int]
    counts: Array
    values: Array

    @classmethod
    def of(cls, keys: Iterable[object], counts: Array, values: Array | None = None) -> "Table":
        values = np.zeros((len(counts), 0)) if values is None else values
        return cls(
            {str(key): row for row, key in enumerate(keys)},
            np.append(counts, 0).astype(float),
            np.pad(values, [(0, 1), (0, 0)]).astype(np.float32),
        )

    def find(self, keys: Iterable[str]) -> Array:
        return np.array([self.rows.get(key, len(self.rows)) for key in keys], int)


Tables = dict[str, Table]


def write_tables(path: Path, tables: Tables) -> None:
    rows = (
        {"table": name, "key": key, "count": table.counts[row], "values": table.values[row]}
        for name, table in tables.items()
        for key, row in table.rows.items()
    )
    CORPUS_STATISTICS.write(path, rows)


def read_tables(path: Path) -> Tables:
    stored, tables = CORPUS_STATISTICS.table(path), {}
    for name in stored["table"].unique():
        rows = stored.filter(pc.equal(stored["table"], name))
        values = pc.list_flatten(rows["values"]).to_numpy().reshape(len(rows), -1)
        tables[name.as_py()] = Table.of(rows["key"].to_pylist(), rows["count"].to_numpy(), values)
    return tables
