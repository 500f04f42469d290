"""What a format's reader is told, and how a record with named fields becomes sentences."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import isnan
from pathlib import Path
from typing import Any, NamedTuple

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.words import squeezed
from pipeline_pkg.io.cells import captions_in
from pipeline_pkg.io.tables import FILE_NAMES, IMAGE_NAMES, Column, clean_id

SPLITS = {"train": "train", "training": "train", "restval": "train", "test": "test", "": ""}
SPLITS |= dict.fromkeys(["dev", "val", "valid", "validation"], "dev")
_CAPTION_NAMES = ("caption", "captions", "sentence", "sentences", "text", "comment", "description")
_TEXT_NAMES = ("text", "sentence", "sentences", "caption", "captions")
_ID_NAMES = ("sent_id", "sentence_id", "id")
ROLES = ("text", "words", "morphemes", "gloss", "tag", "translation", "id", "speaker", "language")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Broken(NamedTuple):
    """A row that cannot be read."""

    place: str  # such as "line 3"
    problem: str  # with a remedy


Found = Iterator[Sentence | Broken]


class Request(NamedTuple):
    """A file of sentences, and how to read it."""

    path: Path
    format: str | None = None  # None goes by the suffix
    has_captions: bool = False  # its sentences describe images, which it may name
    names: Mapping[str, str | None] = {}  # of the columns `caption`, `image_id` and `split`
    is_running: bool | None = None  # plain text is split into sentences; None if it cannot be
    tiers: Mapping[str, str] = {}  # the tier, marker, column or language that has each of ROLES
    tag_map: Path | None = None  # a table of the linguist's own parts of speech
    translations: Path | None = None  # with a line for each of its sentences
    glosses: Path | None = None  # likewise

    def columns(self) -> list[Column]:
        """Return those of the text, of its image or its id, of the image's file and the split."""
        text, image, split = map(self.names.get, ("caption", "image_id", "split"))
        texts, ids = (
            (_CAPTION_NAMES, IMAGE_NAMES) if self.has_captions else (_TEXT_NAMES, _ID_NAMES)
        )
        return [
            Column([text] if text else texts),
            Column([image] if image else ids, required=bool(image)),
            Column(FILE_NAMES if self.has_captions else [], required=False),
            Column([split] if split else [], required=False),
        ]


def untokenised(text: str, line: int = 0, /, **comments: object) -> Sentence:
    """Return a sentence that has only its text, and any further comments before that."""
    texts = {key: squeezed(str(value)) for key, value in (comments | {"text": text}).items()}
    return Sentence(
        comments=[f"# {key} = {value}" for key, value in texts.items() if value], line=line
    )


def captions_of(place: str, cell: Any, image: str = "", file: str = "", split: str = "") -> Found:
    """Yield each caption that a cell holds."""
    try:
        texts = captions_in(cell)
    except ValueError:
        yield Broken(
            place, "the cell is not a whole list of captions. Write it as in ['A cat', 'A pet']."
        )
        return
    for text in texts:
        sentence = untokenised(text, file_name=file, split=SPLITS.get(split.lower(), ""))
        yield _broken(place, text, image + file, split) or sentence._replace(
            image_id=clean_id(image)
        )


class Fields:
    """The fields of a file's records. In a text, those that nothing asks for become comments."""

    def __init__(self, request: Request, names: Sequence[str]) -> None:
        self.names, self._request, columns = names, request, request.columns()
        self._positions = [column.find(names) for column in columns]
        pairs = zip(columns, self._positions, strict=True)
        self._absent = [column.names[0] for column, at in pairs if column.required and at is None]

    def sentences(self, place: str, values: Sequence[Any]) -> Found:
        if self._absent:
            remedy = "Add it, or give the fields' own names under data.columns."
            yield Broken(place, f"there is no field {self._absent[0]!r}. {remedy}")
            return
        cell, *others = (None if at is None else values[at] for at in self._positions)
        name, file, split = map(_as_text, others)
        texts = list(map(_as_text, cell)) if isinstance(cell, list) else _as_text(cell)
        if self._request.has_captions:
            yield from captions_of(place, texts, name, file, split)
            return
        comments = {
            "sent_id": "_".join(clean_id(name).split()),
            "split": SPLITS.get(split.lower(), ""),
        }
        for at in (at for at in range(len(self.names)) if at not in self._positions):
            comments[comment_key(self.names[at]) or f"column_{at + 1}"] = _as_text(values[at])
        for text in texts if isinstance(texts, list) else [texts]:
            problem = _broken(place, text, "".join(comments.values()), split)
            yield problem or untokenised(text, **comments)


def sentences_of(records: Iterable[tuple[str, Any]], request: Request) -> Found:
    """Take records with their places. Each is a dictionary, a sentence's text, or `Broken`."""
    fields = Fields(request, [])
    for place, record in records:
        if isinstance(record, Broken):
            yield record
            continue
        record = record if isinstance(record, dict) else {request.columns()[0].names[0]: record}
        fields = fields if list(record) == fields.names else Fields(request, list(record))
        yield from fields.sentences(place, list(record.values()))


def _broken(place: str, text: str, others: str, split: str) -> Broken | None:
    if not text:
        return Broken(place, "the row has no caption or text. Give it one, or remove the row.")
    if _SURROGATE.search(text + others):
        return Broken(
            place, "the text has half of an escaped character, such as \\ud83d. Remove it."
        )
    if split.lower() not in SPLITS:
        remedy = "Correct it, or set data.columns.split to null."
        return Broken(place, f"{split!r} is not train, dev or test. {remedy}")
    return None


def _as_text(value: Any) -> str:
    is_plain = isinstance(value, str | int) or (isinstance(value, float) and not isnan(value))
    return str(value).replace("\0", " ").strip() if is_plain else ""


def tiers_in(text: str) -> dict[str, str]:
    """Read a choice such as `text=tx,translation=fte`."""
    pairs = [item.partition("=")[::2] for item in text.split(",") if item.strip()]
    chosen = {role.strip().lower(): name.strip() for role, name in pairs}
    if not (chosen.keys() <= set(ROLES) and all(chosen.values())):
        raise InputError(
            f"{text!r} is not a choice of tiers. Write it as in text=tx,translation=ft, with any "
            f"of {', '.join(ROLES)}."
        )
    return chosen


def ambiguous(request: Request, problem: str, kind: str, found: Iterable[str], role: str) -> str:
    """Say what a file has, and how to choose among that."""
    names = list(dict.fromkeys(found))
    return (
        f"{request.path} {problem}. Its {kind} are: {', '.join(names) or 'none'}. Choose with "
        f"--tiers, as in --tiers {role}=NAME."
    )


def comment_key(name: str) -> str:
    """Return the key under which a field that nothing asks for is kept."""
    key = re.sub(r"[\s=]+", "_", name.strip().lower())
    return f"other_{key}" if key in ("text", "sent_id") else key
