"""JSON Lines: a record or a string on each line."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.io.json_text import load_json
from pipeline_pkg.io.records import Broken, Found, Request, sentences_of
from pipeline_pkg.io.text import read_lines

SUFFIXES = (".jsonl", ".ndjson")


def read(request: Request) -> Found:
    return sentences_of(_records(request.path), request)


def _records(path: Path) -> Iterator[tuple[str, Any]]:
    for number, line in enumerate(read_lines(path), 1):
        place = f"line {number}"
        try:
            if line.strip():
                yield place, load_json(line, "")
        except InputError as error:
            yield place, Broken(place, str(error).partition(": ")[2])
