"""Parquet files with a declared schema. docs/reference/artifacts.md explains the columns.

Users keep these files. To add a column, raise the version: older files then read it as nulls.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.files import atomic
from pipeline_pkg.doc.vectors import Matrix

Row = dict[str, Any]
INT, FLOAT, TEXT, BOOL = pa.int64(), pa.float64(), pa.string(), pa.bool_()
INTS, FLOATS, TEXTS, BOOLS, VECTOR = map(pa.list_, (INT, FLOAT, TEXT, BOOL, pa.float32()))
HALVES = pa.list_(pa.float16())

# Stages hold one row group at a time, and groups line up across the artifacts of a split.
GROUP_ROWS = 10_000


def kind_of(path: Path) -> str:
    return _open(path)[1].get(b"groundgram.artifact", b"").decode()


def _open(path: Path) -> tuple[pq.ParquetFile, dict[bytes, bytes]]:
    try:
        file = pq.ParquetFile(path)
    except (OSError, pa.ArrowInvalid) as error:
        raise InputError(f"{path} is missing or damaged. Build it again.") from error
    return file, file.schema_arrow.metadata or {}


def records(**fields: pa.DataType) -> pa.DataType:
    return pa.list_(pa.struct(fields))


class Artifact:
    """A kind of Parquet file: its name, its version and its columns."""

    def __init__(self, name: str, version: int, /, **columns: pa.DataType) -> None:
        self.name, self.version, self.columns = name, version, columns
        metadata = {"groundgram.artifact": name, "groundgram.version": str(version)}
        self.schema = pa.schema(columns, metadata=metadata)
        # A network's vectors hardly shrink, and trying makes them five times slower to read.
        is_dense = HALVES in columns.values()
        self._options = {"use_dictionary": not is_dense, "write_statistics": not is_dense}

    def write(self, path: Path, rows: Iterable[Row], group_rows: int | None = None) -> None:
        rows = iter(rows)
        with (
            atomic(path) as partial,
            pq.ParquetWriter(partial, self.schema, **self._options) as writer,
        ):
            while group := list(islice(rows, group_rows or GROUP_ROWS)):
                writer.write_table(pa.Table.from_pylist(group, self.schema))

    def copy(
        self, source: Path, path: Path, is_kept: NDArray[np.bool_], group_rows: int | None
    ) -> None:
        """Write some of a file's rows, which are held in memory but never become Python objects."""
        with self.open(source) as file:
            sizes = [file.metadata.row_group(n).num_rows for n in range(file.num_row_groups)]
            marks = enumerate(np.split(is_kept, np.cumsum(sizes)[:-1]))
            kept = [self.read(file, [n]).filter(rows) for n, rows in marks if rows.any()]
        with (
            atomic(path) as partial,
            pq.ParquetWriter(partial, self.schema, **self._options) as writer,
        ):
            if kept:
                writer.write_table(pa.concat_tables(kept), group_rows or GROUP_ROWS)

    def open(self, path: Path) -> pq.ParquetFile:
        file, metadata = _open(path)
        if metadata.get(b"groundgram.artifact") != self.name.encode():
            raise InputError(f"{path} is not a groundgram '{self.name}' file. Build it again.")
        if int(metadata[b"groundgram.version"]) > self.version:
            raise InputError(f"{path} is in a newer format than this one. Upgrade groundgram.")
        return file

    def read(self, file: pq.ParquetFile, groups: Iterable[int], *columns: str) -> pa.Table:
        names = list(columns or self.columns)
        table = file.read_row_groups(
            list(groups), [n for n in names if n in file.schema_arrow.names]
        )
        for name in set(names) - set(table.column_names):
            table = table.append_column(name, pa.nulls(len(table), self.columns[name]))
        return table.select(names)

    def groups(self, path: Path, *columns: str) -> Iterator[pa.Table]:
        with self.open(path) as file:
            for group in range(file.num_row_groups):
                yield self.read(file, [group], *columns)

    def rows(self, path: Path, *columns: str) -> Iterator[Row]:
        return (row for group in self.groups(path, *columns) for row in group.to_pylist())

    def table(self, path: Path, *columns: str) -> pa.Table:
        with self.open(path) as file:
            return self.read(file, range(file.num_row_groups), *columns)

    def matrix(self, path: Path, column: str) -> Matrix:
        return np.stack(self.table(path, column)[column].to_numpy())
