"""`groundgram show`: an artifact or a model, in a form that a person can read."""

import json
from argparse import Namespace
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from safetensors import SafetensorError, safe_open

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc import Constituent, Sentence
from pipeline_pkg.io.brackets import brackets
from pipeline_pkg.io.text import read_lines
from pipeline_pkg.store.parquet import Row

_VECTOR_START = 4


def main(arguments: Namespace) -> int:
    path = arguments.file
    limit = None if arguments.all or arguments.rows == "all" else arguments.rows
    if not path.exists():
        raise InputError(f"{path} does not exist. `groundgram stages` lists what a run writes.")
    if path.is_dir():
        print("\n".join(sorted(entry.name for entry in path.glob("[!.]*"))))
        if (path / "settings.json").is_file():
            print("", *read_lines(path / "settings.json"), sep="", end="")
        return 0
    try:
        if path.suffix == ".safetensors":
            _show_weights(path)
        elif path.suffix.lower() == ".parquet":
            _show_table(path, limit)
        else:
            print(*islice(read_lines(path), limit), sep="", end="")
    except BrokenPipeError:
        raise
    except (OSError, pa.ArrowException, SafetensorError) as error:
        raise InputError(f"{path} is cut short or damaged. Build it again.") from error
    return 0


def _show_weights(path: Path) -> None:
    with safe_open(path, "np") as file:
        names = file.keys()
        for name in names:
            print(name, file.get_slice(name).get_shape())


def _show_table(path: Path, limit: int | None) -> None:
    with pq.ParquetFile(path) as file:
        metadata, names = file.schema_arrow.metadata or {}, file.schema_arrow.names
        kind, version = (
            metadata.get(b"groundgram.%s" % key, b"") for key in (b"artifact", b"version")
        )
        title = f"{kind.decode()}, format version {version.decode()}" if kind else "Parquet"
        print(f"{path}: {title}, {file.metadata.num_rows:,} rows")
        rows = islice((row for batch in file.iter_batches(256) for row in batch.to_pylist()), limit)
        if any(pa.types.is_nested(field.type) for field in file.schema_arrow):
            for row in rows:
                print()
                for name, value in _with_tree(row).items():
                    print(f"{name:<{max(map(len, names))}}  {_text(value)}")
        else:
            cells = [names, *([_text(value) for value in row.values()] for row in rows)]
            widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
            for line in cells:
                print("  ".join(map(str.ljust, line, widths)).rstrip())
        if limit is not None and limit < file.metadata.num_rows:
            print(f"\nThese are the first {limit}. --rows N or --all shows more.")


def _with_tree(row: Row) -> Row:
    if not (row.get("words") and row.get("constituents")):
        return row
    nodes = [Constituent(**node) for node in row["constituents"]]
    return row | {
        "constituents": brackets(Sentence.of(row.get("tokens") or row["words"], constituents=nodes))
    }


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return "(" + " ".join(f"{name}={_text(item)}" for name, item in value.items()) + ")"
    if isinstance(value, list):
        if len(value) > 64 and isinstance(value[0], float):
            return f"{_text(value[:_VECTOR_START])} ... ({len(value)} numbers)"
        return " ".join(map(_text, value))
    if isinstance(value, float):
        return f"{value:.5g}"
    # Control characters in a caption must not drive the terminal.
    text = "-" if value is None else str(value)
    return text if text.isprintable() else json.dumps(text)
