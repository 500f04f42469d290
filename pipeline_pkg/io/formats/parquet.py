"""Parquet: a record in each row."""

import pyarrow as pa
import pyarrow.parquet as pq

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.io.records import Found, Request, sentences_of

SUFFIXES = (".parquet",)


def read(request: Request) -> Found:
    try:
        with pq.ParquetFile(request.path) as file:
            # Small batches, because a row may hold a whole image. Times would need pandas.
            kept = [i for i, t in enumerate(file.schema_arrow.types) if not pa.types.is_temporal(t)]
            rows = (row for part in file.iter_batches(256) for row in part.select(kept).to_pylist())
            yield from sentences_of(((f"row {n}", row) for n, row in enumerate(rows, 1)), request)
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"Cannot read {request.path} as Parquet. Save it again.") from error
