"""Records with named fields: JSON, JSON Lines and Parquet."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import isnan
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from pipeline_pkg.core.errors import InputError
from pipeline_pkg.formats.corpora.rows import SPLITS, Request, Row, Rows
from pipeline_pkg.formats.json_text import load_json, read_whole
from pipeline_pkg.formats.tables import Column
from pipeline_pkg.formats.text import read_lines

# Each with its place. A row stands for a record that cannot be read.
Records = Iterator[tuple[str, Any]]

_START = re.compile(r'(\[\s*)?\{\s*"[^"]*"\s*:|\[\s*"[^"]*"\s*,\s*"')


def fits(top: Sequence[str]) -> bool:
    return bool(_START.match(" ".join(line[:200] for line in top[:3])))


def rows(read: Callable[[Request], Records], request: Request) -> Rows:
    columns = request.columns()
    fields: list[str] = []
    positions: list[int | None] = []
    for place, record in read(request):
        if isinstance(record, Row):
            yield record
            continue
        record = record if isinstance(record, dict) else {columns[0].names[0]: record}
        if not positions or list(record) != fields:
            fields = list(record)
            positions = [column.find(fields) for column in columns]
            pairs = zip(columns, positions, strict=True)
            absent = [column.names[0] for column, at in pairs if column.required and at is None]
        if absent:
            remedy = "Add it, or give the fields' own names under data.columns."
            yield Row(place, problem=f"there is no field {absent[0]!r}. {remedy}")
            continue
        texts, image, file, split = (None if at is None else record[fields[at]] for at in positions)
        text = list(map(_as_text, texts)) if isinstance(texts, list) else _as_text(texts)
        yield Row(place, text, _as_text(image), _as_text(file), _as_text(split))


def read_json(request: Request) -> Records:
    path = request.path
    try:
        content = load_json(read_whole(path), path)
    except InputError as error:
        if (
            isinstance(error.__cause__, json.JSONDecodeError)
            and error.__cause__.msg == "Extra data"
        ):
            return read_json_lines(request)
        raise
    try:
        records = content if isinstance(content, list) else _flattened(content, request.columns())
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise InputError(
            f"{path} is not COCO annotations, a Karpathy split, captions by image or a list of "
            f"records ({type(error).__name__}: {error}). See docs/data.md for the formats."
        ) from error
    return ((f"record {number}", record) for number, record in enumerate(records, 1))


def read_json_lines(request: Request) -> Records:
    for number, line in enumerate(read_lines(request.path), 1):
        place = f"line {number}"
        try:
            if line.strip():
                yield place, load_json(line, "")
        except InputError as error:
            yield place, Row(place, problem=str(error).partition(": ")[2])


def read_parquet(request: Request) -> Records:
    try:
        with pq.ParquetFile(request.path) as file:
            # Small batches, because a row may hold a whole image. Times would need pandas.
            kept = [i for i, t in enumerate(file.schema_arrow.types) if not pa.types.is_temporal(t)]
            found = (row for own in file.iter_batches(256) for row in own.select(kept).to_pylist())
            yield from ((f"row {number}", row) for number, row in enumerate(found, 1))
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"Cannot read {request.path} as Parquet. Save it again.") from error


def _flattened(content: Mapping[str, Any], columns: Sequence[Column]) -> list[Any]:
    if "annotations" in content:
        files = {image["id"]: image.get("file_name") for image in content.get("images", [])}
        return [{"file_name": files.get(n.get("image_id"))} | n for n in content["annotations"]]
    if columns[0].find(list(content)) is not None:
        return _from_columns(content, columns[0])
    images = content.get("images")
    if images and isinstance(images[0], dict) and isinstance(images[0].get("sentences"), list):
        return [
            {
                "image_id": image.get("cocoid", image["filename"]),
                "file_name": image["filename"],
                "split": image.get("split"),
                "caption": sentence.get("raw") or " ".join(sentence["tokens"]),
            }
            for image in images
            for sentence in image["sentences"]
        ]
    return [record for pair in content.items() for record in _under_key(*pair, columns)]


def _from_columns(content: Mapping[str, Any], caption: Column) -> list[Any]:
    """Take a data frame that was saved by columns, or else one record."""
    texts = list(content.values())[caption.find(list(content)) or 0]
    if isinstance(texts, dict):
        return [{name: own.get(index) for name, own in content.items()} for index in texts]
    if all(isinstance(own, list) for own in content.values()):
        return [dict(zip(content, row, strict=True)) for row in zip(*content.values(), strict=True)]
    return [content]


def _under_key(key: str, value: Any, columns: Sequence[Column]) -> Iterator[dict[str, Any]]:
    """The key is a split's name, or else the image of the records that name none."""
    caption, image = columns[:2]
    items = value if isinstance(value, list) else [value]
    if not any(isinstance(item, dict) for item in items):
        if not all(item is None or isinstance(item, str) for item in items):
            raise ValueError(f"{key} has no text")
        items = [{caption.names[0]: value}]
    for item in items:
        if key.lower() in SPLITS:
            yield {"split": key} | item
        else:
            is_named = image.find([name for name in item if name != "id"]) is not None
            yield item if is_named else item | {image.names[0]: key}


def _as_text(value: Any) -> str:
    is_plain = isinstance(value, str | int) or (isinstance(value, float) and not isnan(value))
    return str(value).strip() if is_plain else ""
