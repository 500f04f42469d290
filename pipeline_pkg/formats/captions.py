"""Captions or other sentences, in any of the formats that docs/data.md lists."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from math import isnan
from pathlib import Path
from typing import Any, NamedTuple

from pipeline_pkg.core.errors import InputError
from pipeline_pkg.formats import records
from pipeline_pkg.formats.sentences import read_sentences
from pipeline_pkg.formats.tables import (
    FILE_NAMES,
    HEADER_WITHIN,
    IMAGE_NAMES,
    Column,
    NoHeaderError,
    clean_id,
    find_header,
    read_table,
    tab_cells,
)
from pipeline_pkg.formats.text import read_lines, suffix_of
from pipeline_pkg.formats.trees.words import treebank_words

log = logging.getLogger(__name__)

MAX_CHARACTERS = 10_000
Names = Mapping[str, str | None]
# A place in the file, and the caption, image id, file name and split that stand there
_Rows = Iterator[tuple[str, list[str]]]

_CAPTION_NAMES = ("caption", "captions", "sentence", "sentences", "text", "comment", "description")
_SPLITS = {"train": "train", "training": "train", "restval": "train", "test": "test", "": ""}
_SPLITS |= dict.fromkeys(["dev", "val", "valid", "validation"], "dev")
_RECORDS = {".json": records.read_json, ".parquet": records.read_parquet}
_RECORDS |= dict.fromkeys([".jsonl", ".ndjson"], records.read_json_lines)
_FLICKR = re.compile(r"\s*\"?([^\t]+\.(?:jpe?g|png)(?:\.\d+)?)#\d+", re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff]")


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
    path: Path, columns: Names | None = None, is_running: bool = False
) -> Iterator[Entry]:
    """`columns` may name those of the `caption`, the `image_id` and the `split`.

    With `is_running`, plain text is split into sentences, and not at the ends of its lines.
    """
    suffix, entry = suffix_of(path), None
    treebank = None if suffix in (*_RECORDS, ".xlsx") else treebank_words(path, suffix)
    for tokens in treebank or ():
        yield (entry := Entry(Caption("", " ".join(tokens)), "", "", tokens))
    rows = () if treebank else _rows(path, suffix, columns or {}, is_running)
    for place, (text, image_id, file, split) in rows:
        if problem := _problem(text, image_id + file, split):
            raise InputError(f"{path}, {place}: {problem}")
        caption = Caption(clean_id(image_id), " ".join(text.split()))
        yield (entry := Entry(caption, file, _SPLITS[split.lower()]))
    if entry is None:
        raise InputError(f"{path} has no captions or sentences. Add a line for each one.")


def _problem(text: str, names: str, split: str) -> str | None:
    if not text:
        return "the row has no caption. Give the image id and the caption, or remove the row."
    if len(text) > MAX_CHARACTERS:
        return (
            f"the caption is over {MAX_CHARACTERS:,} characters long. Give one sentence a line or, "
            "for running text, --split-sentences."
        )
    if _SURROGATE.search(text + names):
        return "the text has half of an escaped character, such as \\ud83d. Remove it."
    if split.lower() not in _SPLITS:
        return (
            f"{split!r} is not train, dev or test. Correct it, or set data.columns.split to null."
        )
    return None


def _rows(path: Path, suffix: str, names: Names, is_running: bool) -> _Rows:
    caption, image, split = map(names.get, ("caption", "image_id", "split"))
    columns = [
        Column([caption] if caption else _CAPTION_NAMES),
        Column([image] if image else IMAGE_NAMES, required=bool(image)),
        Column(FILE_NAMES, required=False),
        Column([split] if split else [], required=False),
    ]
    if suffix in _RECORDS:
        return _from_records(path, _RECORDS[suffix](path), columns)
    if suffix != ".xlsx" and any(map(_FLICKR.match, islice(read_lines(path), HEADER_WITHIN))):
        return _from_flickr(path)
    is_table = suffix in (".csv", ".tsv", ".xlsx") or bool(caption or image)
    try:
        _, header, _ = find_header(path, columns)
    except NoHeaderError as error:
        if not is_table:
            return _from_plain_text(path, is_running)
        raise InputError(
            f"{path} has no header with the columns {image or 'image_id'} and "
            f"{caption or 'caption'} in its first {HEADER_WITHIN} lines. Add one, or give its "
            "own names as data.columns.image_id and data.columns.caption."
        ) from error
    if columns[1].find(header) is None:
        if not is_table:
            # In running text, a line may happen to read like a header of one column.
            return _from_plain_text(path, is_running)
        if sum(bool(cell.strip()) for cell in header) > 1:
            log.warning("No column of %s names the images. Set data.columns.image_id.", path)
    return ((f"line {number}", cells) for number, cells in read_table(path, columns))


def _from_records(path: Path, source: records.Records, columns: list[Column]) -> _Rows:
    fields: list[str] | None = None
    for place, record in source:
        record = record if isinstance(record, dict) else {columns[0].names[0]: record}
        if list(record) != fields:
            fields = list(record)
            positions = [column.find(fields) for column in columns]
            for column, position in zip(columns, positions, strict=True):
                if column.required and position is None:
                    raise InputError(
                        f"{path}, {place}: there is no field {column.names[0]!r}. Add it, or give "
                        "the fields' own names under data.columns."
                    )
        texts, *others = (None if at is None else record[fields[at]] for at in positions)
        for text in texts if isinstance(texts, list) and texts else [texts]:
            yield place, [_as_text(value) for value in (text, *others)]


def _as_text(value: Any) -> str:
    is_plain = isinstance(value, str | int) or (isinstance(value, float) and not isnan(value))
    return str(value).strip() if is_plain else ""


def _from_flickr(path: Path) -> _Rows:
    started = False
    for number, line in enumerate(read_lines(path), 1):
        name, *texts = [cell.strip() for cell in tab_cells(line) if cell.strip()] or [""]
        if (match := _FLICKR.fullmatch(name)) and len(texts) <= 1:
            started = True
            yield f"line {number}", ["".join(texts), match[1], match[1], ""]
        elif name and (started or texts or _FLICKR.match(name)):
            remedy = "Correct it, or give the file a header."
            raise InputError.at(path, number, f"expected NAME.jpg#0, a tab and a caption. {remedy}")
        elif name:
            log.warning("%s, line %d is taken for a title, and is left out.", path, number)


def _from_plain_text(path: Path, is_running: bool) -> _Rows:
    if is_running:
        return ((f"line {number}", [text, "", "", ""]) for number, text in read_sentences(path))
    top = [line.strip() for line in islice(read_lines(path), HEADER_WITHIN) if line.strip()]
    if 2 * sum("\t" in line for line in top) > len(top):
        raise InputError(
            f"{path} has columns, but no header with the columns image_id and caption. Add one, "
            "or give its own names under data.columns."
        )
    lines = ((number, line.strip()) for number, line in enumerate(read_lines(path), 1))
    return ((f"line {number}", [text, "", "", ""]) for number, text in lines if text)
