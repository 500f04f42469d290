"""JSON: COCO annotations, a Karpathy split, records, a data frame, or captions keyed by image."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.io.formats import jsonl
from pipeline_pkg.io.json_text import load_json, read_whole
from pipeline_pkg.io.records import SPLITS, Found, Request, sentences_of
from pipeline_pkg.io.tables import Column

SUFFIXES, DESCRIPTION = (".json",), "JSON"
_START = re.compile(r'(\[\s*)?\{\s*"[^"]*"\s*:|\[\s*"[^"]*"\s*,\s*"')


def read(request: Request) -> Found:
    path = request.path
    try:
        content = load_json(read_whole(path), path)
    except InputError as error:
        cause = error.__cause__
        if isinstance(cause, json.JSONDecodeError) and cause.msg == "Extra data":
            return jsonl.read(request)
        raise
    try:
        records = content if isinstance(content, list) else _flattened(content, request.columns())
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise InputError(
            f"{path} is not COCO annotations, a Karpathy split, captions by image or a list of "
            f"records ({type(error).__name__}: {error}). See docs/reference/formats.md."
        ) from error
    return sentences_of(((f"record {n}", record) for n, record in enumerate(records, 1)), request)


def resembles(top: Sequence[str], request: Request) -> bool:
    return bool(_START.match(" ".join(line[:200] for line in top[:5]).strip()))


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
        return [{name: cells.get(index) for name, cells in content.items()} for index in texts]
    if all(isinstance(cells, list) for cells in content.values()):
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
