"""Toolbox and Shoebox texts: a marker such as \\tx on each line, and blocks that may wrap."""

import logging
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc.evidence import TRANSLATION
from pipeline_pkg.io.interlinear import Interlinear, Word, grouped, on_text, with_glosses, word_of
from pipeline_pkg.io.records import Found, Request, ambiguous, comment_key
from pipeline_pkg.io.text import read_lines

log = logging.getLogger(__name__)

SUFFIXES, DESCRIPTION = (".sfm", ".tbt"), "Toolbox"
# Each role's usual markers. The first that the file uses is taken.
_MARKERS = {
    "id": "ref rf",
    "text": "tx t txt text trs",
    "morphemes": "mb m mr mph morph",
    "gloss": "ge g gl gls gloss gn",
    "tag": "ps p pos",
    TRANSLATION: "ft f fte fe tr l ftn fn free",
    "speaker": "elanparticipant participant speaker sp spk",
}
_TIMES, _DOCUMENT = {"elanbegin": "begin_ms", "elanend": "end_ms"}, "id"


class _Field(NamedTuple):
    marker: str
    value: str  # with its spaces, which line it up
    line: int


def read(request: Request, ends_at_blank: bool = False) -> Found:
    fields = list(_fields(request))
    markers, maker, opening = _markers(request, fields), Interlinear(request), dict[str, str]()
    for record in _records(fields, markers, ends_at_blank):
        blocks: list[dict[str, str]] = []
        notes: dict[str, str] = defaultdict(str)
        for marker, value, _ in record:
            role = markers.get(marker)
            if role in ("text", "morphemes", "gloss", "tag"):
                blocks += [{}] * (not blocks or role in blocks[-1])
                blocks[-1][role] = value
            elif marker in _TIMES:
                with suppress(ValueError, OverflowError):
                    notes[_TIMES[marker]] = str(round(1000 * float(value)))
            elif marker == _DOCUMENT and not role:
                opening = {"newdoc id": value}
            else:
                notes["sent_id" if role == "id" else role or comment_key(marker)] += f" {value}"
        text = " ".join(block.get("text", "") for block in blocks)
        words = [word for block in blocks for word in _words(block)]
        glosses = " ".join(block.get("gloss", "") for block in blocks)
        if not any(word.gloss for word in words) and glosses.strip("* "):
            notes["gloss"] = glosses
        is_analysed = any(any(word[1:]) for word in words) or ends_at_blank
        line = record[0].line
        for sentence in maker.sentences(text, words * is_analysed, line, **opening | notes):
            opening = {}
            yield sentence
    maker.report()


def resembles(top: Sequence[str], request: Request) -> bool:
    lines = list(filter(None, top))
    return (
        bool(re.match(r"\\(_sh|ref|id|tx|t)\b", lines[0]))
        or 2 * sum(bool(re.match(r"\\\w+( |$)", line)) for line in lines) > len(lines) > 2
    )


def _fields(request: Request) -> Iterator[_Field]:
    """A line without a marker goes on with the one before. An empty line has the marker ""."""
    held = None
    for number, line in enumerate(map(str.rstrip, read_lines(request.path)), 1):
        if match := re.match(r"\s*\\(\S+)\s?(.*)", line):
            yield from filter(None, [held])
            held = _Field(match[1].lower(), match[2], number)
        elif line.strip() and held and held.marker:
            held = held._replace(value=f"{held.value} {line.strip()}")
        elif line.strip() and held:
            raise InputError.at(
                request.path, number, "the line has no marker, such as \\tx. Add one."
            )
        elif held:
            yield held
            held = _Field("", "", number)
    yield from filter(None, [held])


def _markers(request: Request, fields: Sequence[_Field]) -> dict[str, str]:
    """Return the role of each marker that has one."""
    used = dict.fromkeys(f.marker for f in fields if f.value.strip() and f.marker[0] != "_")
    present, roles = {field.marker for field in fields}, {}
    named = {role: name.lstrip("\\").lower() for role, name in request.tiers.items()}
    for role, usual in _MARKERS.items():
        if role in named and named[role] not in present:
            problem = f"has no marker {named[role]}"
            raise InputError(ambiguous(request, problem, "markers", used, role))
        known = present if role == "id" else used
        free = (name for name in usual.split() if name in known and name not in named.values())
        roles[named.get(role) or next(free, None)] = role
    roles.pop(None, None)
    if not {"text", "morphemes"} & set(roles.values()):
        problem = "has no usual marker for its text, such as \\tx"
        raise InputError(ambiguous(request, problem, "markers", used, "text"))
    if TRANSLATION not in roles.values() and used.keys() - roles.keys() - {_DOCUMENT, *_TIMES}:
        problem = "has no usual marker for translations, so none is read"
        log.warning("%s", ambiguous(request, problem, "markers", used, TRANSLATION))
    return roles  # type: ignore[return-value]


def _records(
    fields: Sequence[_Field], markers: dict[str, str], ends_at_blank: bool
) -> Iterator[list[_Field]]:
    """A record starts at its id. In a file without ids, a translation or an empty line ends it."""
    record: list[_Field] = []
    has_ids, has_text, is_closed = "id" in markers.values(), False, False
    for field in fields:
        role = markers.get(field.marker)
        is_new = role == "id" or field.marker == _DOCUMENT or (role == "text" and is_closed)
        if is_new and record:
            yield record
            record, has_text, is_closed = [], False, False
        has_text |= role == "text"
        ends = role == TRANSLATION or (
            not field.marker and (ends_at_blank or TRANSLATION not in markers.values())
        )
        is_closed |= has_text and ends and not has_ids
        record += [field] * bool(field.marker and field.marker[0] != "_")
    yield from filter(None, [record])


def _words(block: dict[str, str]) -> list[Word]:
    text, cut = block.get("text", ""), block.get("morphemes", "")
    top = cut if cut.strip() else text
    items = top.split()
    glosses, tags = (_lined_up(top, block.get(role, "")) for role in ("gloss", "tag"))
    if not cut.strip():
        found = with_glosses(items, block.get("gloss", "").split())
        return (
            found
            if found and not any(glosses)
            else list(map(Word, items, [""] * len(items), glosses, tags))
        )
    morphemes = list(map(Word, items, items, glosses, tags))
    if len(items) != len(text.split()) and (columns := _columns(text, cut)):
        return [
            word_of([morphemes[at] for at in under], form)
            for form, under in zip(text.split(), columns, strict=True)
        ]
    return on_text(text.split(), grouped(morphemes)) if text.strip() else grouped(morphemes)


def _lined_up(top: str, line: str) -> list[str]:
    """Return what a line has under each item of the one above it: by count, or else by column."""
    items = line.split()
    if len(items) == len(top.split()):
        return items
    columns = _columns(top, line, may_lack=True) or [[]] * len(top.split())
    return [" ".join(items[at] for at in under) for under in columns]


def _columns(top: str, line: str, may_lack: bool = False) -> list[list[int]] | None:
    """Number the items under each of `top`, if they line up in bytes or in letters."""
    for encoding in ("utf-8", "ascii"):
        above, below = (
            [
                match.start()
                for match in re.finditer(
                    rb"[^ ]+", re.sub(r"\s", " ", row).encode(encoding, "replace")
                )
            ]
            for row in (top, line)
        )
        is_whole = set(above) <= set(below) or (may_lack and set(below) <= set(above))
        if is_whole and below and above and below[0] >= above[0]:
            found: list[list[int]] = [[] for _ in above]
            for at, start in enumerate(below):
                found[bisect_right(above, start) - 1].append(at)
            return found
    return None
