"""Records with named fields: JSON, JSON Lines and Parquet. Each comes with its place."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from pipeline_pkg.core.errors import InputError
from pipeline_pkg.formats.text import read_lines

Records = Iterator[tuple[str, Any]]


def read_json(path: Path) -> Records:
    """Read captions from COCO annotations, a Karpathy split, or a list of records."""
    try:
        content = json.loads("".join(read_lines(path)))
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":
            return read_json_lines(path)
        raise _invalid(path, error.lineno, error.msg) from error
    except RecursionError as error:
        raise _invalid(path, 1, "nested too deeply") from error
    try:
        records = content if isinstance(content, list) else _flattened(content)
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"{path} is not COCO annotations, a Karpathy split or a list of records "
            f"({type(error).__name__}: {error}). See docs/data.md for the formats."
        ) from error
    return ((f"record {number}", record) for number, record in enumerate(records, 1))


def read_json_lines(path: Path) -> Records:
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            try:
                record = json.loads(line)
            except (json.JSONDecodeError, RecursionError) as error:
                raise _invalid(path, number, getattr(error, "msg", "nested too deeply")) from error
            yield f"line {number}", record


def read_parquet(path: Path) -> Records:
    try:
        with pq.ParquetFile(path) as file:
            # Small batches, because a row may hold a whole image. Times would need pandas.
            kept = [i for i, t in enumerate(file.schema_arrow.types) if not pa.types.is_temporal(t)]
            rows = (row for own in file.iter_batches(256) for row in own.select(kept).to_pylist())
            yield from ((f"row {number}", row) for number, row in enumerate(rows, 1))
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"Cannot read {path} as Parquet. Save it again.") from error


def _flattened(content: Any) -> list[Any]:
    if "annotations" in content:
        files = {image["id"]: image.get("file_name") for image in content.get("images", [])}
        return [{"file_name": files.get(n["image_id"])} | n for n in content["annotations"]]
    return [
        {
            "image_id": image.get("cocoid", image["filename"]),
            "file_name": image["filename"],
            "split": image.get("split"),
            "caption": sentence.get("raw") or " ".join(sentence["tokens"]),
        }
        for image in content["images"]
        for sentence in image["sentences"]
    ]


def _invalid(path: Path, line: int, cause: str) -> InputError:
    return InputError.at(path, line, f"this is not valid JSON ({cause}). Correct it.")
