"""Captions: a table, or the words alone of a CoNLL-U file."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pipeline_pkg.errors import InputError
from pipeline_pkg.readers.conll import read_conll
from pipeline_pkg.readers.tables import Records, clean_id, read_table

MAX_CHARACTERS = 10_000


class Caption(NamedTuple):
    image_id: str  # empty when unknown
    text: str


def read_captions(path: Path) -> Iterator[Caption]:
    empty = True
    for line, (image_id, text) in _rows(path):
        if not text:
            remedy = "Give the image id, the separator and the caption, or remove the row."
            raise InputError.at(path, line, f"the row has no caption. {remedy}")
        if len(text) > MAX_CHARACTERS:
            problem = f"the caption is over {MAX_CHARACTERS:,} characters long."
            raise InputError.at(path, line, f"{problem} Put one sentence in each row.")
        empty = False
        yield Caption(clean_id(image_id), " ".join(text.split()))
    if empty:
        raise InputError(f"{path} has no captions. Add a row for each one under the header.")


def _rows(path: Path) -> Records:
    if path.suffix.lower() != ".conllu":
        return read_table(path, ["image_id", "caption"])
    return ((line, ["", " ".join(t.word for t in tokens)]) for line, tokens in read_conll(path))
