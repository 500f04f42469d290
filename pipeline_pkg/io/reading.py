"""Sentences from a file in any format, which its suffix or the user names."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, dropwhile, islice
from pathlib import Path
from types import ModuleType

from pipeline_pkg.base.errors import InputError, unknown
from pipeline_pkg.base.plugins import modules_in
from pipeline_pkg.base.streaming import chunks
from pipeline_pkg.doc import Sentence
from pipeline_pkg.io.parallel import with_parallel_files, with_usual_names
from pipeline_pkg.io.records import Broken, Request
from pipeline_pkg.io.text import read_lines, suffix_of

log = logging.getLogger(__name__)

PLAIN, _MARKED = "text", ("sigmorphon", "toolbox")
_TOP_LINES, _NAMED_PLACES = 200, 10
# What groundgram does not read, by its suffixes and by how it starts
_UNREAD = {
    "XML or HTML": ([".xml", ".html", ".htm", ".lift"], ("<?xml", "<!doctype", "<html")),
    "a word processor's or a PDF file": (
        [".docx", ".doc", ".odt", ".rtf", ".pdf"],
        ("{\\rtf", "%pdf-"),
    ),
}


def all_formats() -> dict[str, ModuleType]:
    return modules_in("pipeline_pkg.io.formats")


def format_of(request: Request) -> str | None:
    """Return the format that is named or marked. Naming a column says that the file is a table."""
    if request.format and request.format not in all_formats():
        raise unknown("input format", request.format, all_formats())
    suffix = suffix_of(request.path)
    named = (name for name, module in all_formats().items() if suffix in module.SUFFIXES)
    has_header = request.names.get("caption") or request.names.get("image_id")
    return request.format or next(named, None) or ("table" if has_header else _marked(request))


def has_comments(path: Path) -> bool:
    """Say whether plain text has comments, which may be its translations."""
    with suppress(InputError):
        lines = read_lines(path, encoding="latin-1") if path.is_file() else ()
        return any(map(all_formats()[PLAIN].COMMENT.match, lines))
    return False


def _marked(request: Request) -> str | None:
    """Toolbox saves its texts as .txt, but a marker starts each line."""
    top = [] if request.has_captions else _top_of(request.path)
    return next((n for n in _MARKED if top and all_formats()[n].resembles(top, request)), None)


def _top_of(path: Path) -> list[str]:
    """Return a file's first lines, for their ASCII signs. Its reader reports any fault."""
    with suppress(InputError):
        lines = read_lines(path, encoding="latin-1") if path.is_file() else ()
        return list(filter(None, map(str.strip, islice(lines, _TOP_LINES))))
    return []


def read_sentences(request: Request, is_strict: bool = False) -> Iterator[Sentence]:
    """Read a file. Broken rows get one warning, or an error if they are half or `is_strict`."""
    if request.translations or request.glosses:
        return with_parallel_files(_read(request, is_strict=True), request)
    return _read(request, is_strict)


def _read(request: Request, is_strict: bool) -> Iterator[Sentence]:
    name, path = format_of(request), request.path
    found = all_formats()[name].read(request) if name else _plain(request)
    kept, first, places = 0, "", []
    for item in found:
        if not isinstance(item, Broken):
            kept += 1
            yield item if request.has_captions else with_usual_names(item)
            continue
        first = first or f"{path}, {item.place}: {item.problem}"
        places.append(item.place)
        if is_strict:
            raise InputError(f"{first} It cannot be left out, as the sentences must line up.")
    if len(places) >= max(kept, 1):
        raise InputError(first)
    if places:
        others = ", ".join(places[1:_NAMED_PLACES]) + " and more" * (len(places) > _NAMED_PLACES)
        more = f" So are {len(places) - 1:,} other broken rows: {others}." * bool(others)
        log.warning("%s It is left out.%s", first, more)


def read_split(
    request: Request, split: str | None = None, is_strict: bool = False
) -> Iterator[Sentence]:
    """Read the sentences that have text. With `split`, leave out those marked as another's."""
    path, counts = request.path, Counter[bool]()
    for sentence in (s for s in read_sentences(request, is_strict) if s.tokens or s.text):
        mark = request.names.get("split") and split and sentence.comment("split")
        counts[is_kept := not mark or mark == split] += 1
        if is_kept:
            yield sentence
    if not counts:
        raise InputError(f"{path} has no captions or sentences. Add a line for each one.")
    if not counts[True]:
        raise InputError(f"{path} marks no caption as {split}. Set data.columns.split to null.")
    if counts[False]:
        log.warning(
            "%d captions of %s are not marked %s, and are left out.", counts[False], path, split
        )


class Identifiers:
    """The ids of one output. It gives each sentence a sent_id that no other has."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def __call__(self, sentence: Sentence, default: object) -> Sentence:
        given = sentence.comment("sent_id")
        name = first = "_".join((given or "").split()) or str(default)
        while name in self._uses:
            self._uses[first] += 1
            name = f"{first}-{self._uses[first]}"
        self._uses[name] += 1
        if given is None:
            return sentence._replace(comments=[f"# sent_id = {name}", *sentence.comments])
        return sentence if name == given else sentence.with_comment("sent_id", name)


def _plain(request: Request) -> Iterator[Sentence | Broken]:
    """Read a file that names no format as text, unless it is plainly something else."""
    if suffix_of(request.path) != ".xml":
        _refuse_unread(request, "")
    lines = read_lines(request.path)
    # A pipe's writer may be waiting for an answer to the lines so far.
    parts = (
        iter([list(islice(lines, _TOP_LINES))])
        if request.path.is_file()
        else chunks(lines, _TOP_LINES)
    )
    top = next(parts, [])
    _refuse_others(request, [line.strip() for line in top])
    rest = lines if request.path.is_file() else chain.from_iterable(parts)
    return all_formats()[PLAIN].sentences_on(chain(top, rest), request)


def _refuse_others(request: Request, top: Sequence[str]) -> None:
    top = list(dropwhile(lambda line: not line, top))
    formats = all_formats().items() if top else ()
    alike = [
        form
        for form, module in formats
        if hasattr(module, "resembles") and module.resembles(top, request)
    ]
    # Almost anything may pass for running text, so that is the last guess.
    if not (others := [form for form in alike if form != PLAIN]):
        _refuse_unread(request, top[0].lower() if top else "")
    for form in others or alike:
        module = all_formats()[form]
        remedy = getattr(module, "REMEDY", f"--input-format {form}")
        raise InputError(
            f"{_name(request)} looks like {module.DESCRIPTION}. Give {remedy} or, if each line is "
            f"a sentence just as it stands, --input-format {PLAIN}."
        )


def _refuse_unread(request: Request, start: str) -> None:
    for kind, (suffixes, starts) in _UNREAD.items():
        if suffix_of(request.path) in suffixes or start.startswith(starts):
            raise InputError(
                f"{_name(request)} looks like {kind}, which groundgram does not read. Save its "
                "sentences as plain text, one for each line."
            )


def _name(request: Request) -> str:
    return "Standard input" if str(request.path) == "-" else str(request.path)
