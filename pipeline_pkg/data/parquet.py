"""Parquet files with a declared, versioned schema."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from pipeline_pkg.data.files import atomic
from pipeline_pkg.errors import InputError

Row = dict[str, Any]

# Stages hold one row group at a time, and groups line up across the artifacts of a split.
GROUP_ROWS = 10_000


@dataclass(frozen=True)
class Artifact:
    name: str
    version: int
    columns: dict[str, Any]

    @property
    def schema(self) -> pa.Schema:
        metadata = {"groundgram.artifact": self.name, "groundgram.version": str(self.version)}
        return pa.schema(self.columns, metadata=metadata)

    def write(self, path: Path, rows: Iterable[Row]) -> None:
        rows, schema = iter(rows), self.schema
        with atomic(path) as partial, pq.ParquetWriter(partial, schema) as writer:
            while group := list(islice(rows, GROUP_ROWS)):
                writer.write_table(pa.Table.from_pylist(group, schema))

    def open(self, path: Path) -> pq.ParquetFile:
        try:
            file = pq.ParquetFile(path)
        except (OSError, pa.ArrowInvalid) as error:
            raise InputError(f"{path} is missing or damaged. Build it again.") from error
        metadata = file.schema_arrow.metadata or {}
        if metadata.get(b"groundgram.artifact") != self.name.encode():
            raise InputError(f"{path} is not a groundgram '{self.name}' file. Build it again.")
        if int(metadata[b"groundgram.version"]) > self.version:
            raise InputError(f"{path} is in a newer format than this one. Upgrade groundgram.")
        return file

    def rows(self, path: Path, *columns: str) -> Iterator[Row]:
        with self.open(path) as file:
            for group in range(file.num_row_groups):
                yield from file.read_row_group(group, list(columns) or None).to_pylist()

    def table(self, path: Path) -> pa.Table:
        with self.open(path) as file:
            return file.read()
