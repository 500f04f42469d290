"""Captions or other sentences, in any of the formats that docs/data.md lists."""

import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.settings import MAX_CHARACTERS
from pipeline_pkg.formats.corpora.catalogue import format_of
from pipeline_pkg.formats.corpora.cells import captions_in
from pipeline_pkg.formats.corpora.rows import SPLITS, Names, Request, Row
from pipeline_pkg.formats.tables import clean_id

log = logging.getLogger(__name__)

_SURROGATE = re.compile("[\ud800-\udfff]")
_NAMED_PLACES = 10


class Caption(NamedTuple):
    image_id: str  # empty when unknown
    text: str


class Entry(NamedTuple):
    """A caption, with what its file says besides. Any of that may be empty."""

    caption: Caption
    file: str
    split: str
    tokens: list[str] | None = None  # a treebank's own


def read_captions(
    path: Path, columns: Names | None = None, split: str | None = None
) -> Iterator[Caption]:
    return (entry.caption for entry in of_split(read_entries(path, columns), split, path))


def of_split(entries: Iterable[Entry], split: str | None, path: Path) -> Iterator[Entry]:
    """With `split`, leave out the captions that the file marks as another split's."""
    kept = others = 0
    for entry in entries:
        if split and entry.split not in ("", split):
            others += 1
        else:
            kept += 1
            yield entry
    if not kept:
        raise InputError(f"{path} marks no caption as {split}. Set data.columns.split to null.")
    if others:
        log.warning("%d captions of %s are not marked %s, and are left out.", others, path, split)


def read_entries(
    path: Path, columns: Names | None = None, is_running: bool = False, is_strict: bool = False
) -> Iterator[Entry]:
    """Broken rows are left out with one warning, unless they are half of all or `is_strict`."""
    request = Request(path, columns or {}, is_running)
    kept, first, places = 0, "", []
    for row in format_of(request).read(request):
        for found in _entries(row):
            if isinstance(found, Entry):
                kept += 1
                yield found
                continue
            first = first or f"{path}, {row.place}: {found}"
            places.append(row.place)
            if is_strict:
                raise InputError(f"{first} It cannot be left out, as gold files must line up.")
    if len(places) >= kept:
        raise InputError(first or f"{path} has no captions or sentences. Add a line for each one.")
    if places:
        others = ", ".join(places[1:_NAMED_PLACES]) + " and more" * (len(places) > _NAMED_PLACES)
        more = f" So are {len(places) - 1:,} other broken rows: {others}." * bool(others)
        log.warning("%s It is left out.%s", first, more)


def _entries(row: Row) -> Iterator[Entry | str]:
    """Yield each caption of a row, or what is wrong with it."""
    if row.problem or row.tokens:
        yield row.problem or Entry(Caption("", " ".join(row.tokens or ())), "", "", row.tokens)
        return
    try:
        texts = captions_in(row.text)
    except ValueError:
        yield "the cell is not a whole list of captions. Write it as in ['A cat', 'A pet']."
        return
    for text in texts:
        caption = Caption(clean_id(row.image_id), text)
        yield _problem(text, row) or Entry(caption, row.file, SPLITS[row.split.lower()])


def _problem(text: str, row: Row) -> str | None:
    if not text:
        return "the row has no caption. Give the image id and the caption, or remove the row."
    if len(text) > MAX_CHARACTERS:
        return (
            f"the caption is over {MAX_CHARACTERS:,} characters long. Give one sentence a line or, "
            "for running text, --split-sentences."
        )
    if _SURROGATE.search(text + row.image_id + row.file):
        return "the text has half of an escaped character, such as \\ud83d. Remove it."
    if row.split.lower() not in SPLITS:
        remedy = "Correct it, or set data.columns.split to null."
        return f"{row.split!r} is not train, dev or test. {remedy}"
    return None
