"""A drafted sentence as the words of interlinear text, with who made each cell."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, indent, tostring

from pipeline_pkg.doc import Sentence, Token
from pipeline_pkg.doc.drafts import is_vouched_for, work_in
from pipeline_pkg.doc.evidence import GLOSS, MORPHEMES
from pipeline_pkg.doc.glosses import parse_gloss, pieces_of
from pipeline_pkg.doc.sentence import split_comment
from pipeline_pkg.doc.words import printable

CHECKED_NOTE, DRAFTED_NOTE = "checked by a person", "model-labelled"


class Analysed(NamedTuple):
    """A token as it is written. A multiword token is one of these, with its words' cells."""

    form: str
    words: Sequence[tuple[int, Token]]  # with their numbers, from 1
    morphemes: Sequence[tuple[str, str]]  # with their glosses
    gloss: str
    tag: str  # the linguist's own, or else the universal one
    has_drafted_gloss: bool
    has_drafted_tag: bool


def analysed(sentence: Sentence) -> Iterator[Analysed]:
    own, first = work_in(sentence, only_guesses=True).tokens, 0
    for token, words in sentence.written:
        glossed = [token] if token.note(GLOSS) and not any(w.note(GLOSS) for w in words) else words
        at = max(range(len(words)), key=lambda at: len(words[at].form))
        host, given = words[at], own[first + at]
        yield Analysed(
            token.form,
            list(enumerate(words, first + 1)),
            _morphemes(glossed),
            "=".join(filter(None, (_text(word.note(GLOSS)) for word in glossed))),
            host.xpos or host.upos or "",
            any(word.has_drafted_gloss for word in glossed),
            not (given.xpos if host.xpos else given.upos),
        )
        first += len(words)


def status_of(sentence: Sentence) -> str:
    return CHECKED_NOTE if is_vouched_for(sentence) else DRAFTED_NOTE


def documents(sentences: Sequence[Sentence]) -> Iterator[tuple[str, list[Sentence]]]:
    """Yield each text with its name, which is empty if it has none."""
    found: list[tuple[str, list[Sentence]]] = []
    for sentence in sentences:
        pairs = map(split_comment, sentence.comments)
        names = [value for key, value in pairs if key in ("newdoc", "newdoc id")]
        found += [(names[0] if names else "", [])] * bool(names or not found)
        found[-1][1].append(sentence)
    return iter(found)


def span_of(sentence: Sentence) -> tuple[int, int] | None:
    begin, end = (sentence.comment(key) or "" for key in ("begin_ms", "end_ms"))
    is_timed = all(time.isdecimal() and len(time) < 19 for time in (begin, end))
    return (int(begin), int(end)) if is_timed else None


def as_xml(top: Element) -> str:
    """Whatever XML cannot hold is replaced."""
    for element in top.iter():
        element.text = element.text and printable(element.text)
        element.attrib = {key: printable(value) for key, value in element.attrib.items()}
    indent(top)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(top, "unicode")}\n'


def _morphemes(words: Sequence[Token]) -> list[tuple[str, str]]:
    """Each boundary goes on the affix's side, as FLEx and ELAN have it."""
    if not any(word.note(MORPHEMES) for word in words):
        return []
    found: list[tuple[str, str]] = []
    for word in words:
        cells = _text(word.note(MORPHEMES)) or word.form, _text(word.note(GLOSS))
        forms, glosses = (pieces_of(cell) or [cell] for cell in cells)
        glosses = glosses if cells[1] else [""] * len(forms)
        if len(forms) != len(glosses):
            forms, glosses = [cells[0]], [cells[1]]
        forms[0] = "=" * (bool(found) and forms[0][:1] not in "-=~") + forms[0]
        found += zip(
            forms, [glosses[0], *(gloss.lstrip("-=~") for gloss in glosses[1:])], strict=True
        )
    stem = max(
        range(len(found)), key=lambda at: (bool(parse_gloss(found[at][1]).words), len(found[at][0]))
    )
    for at in range(stem):
        form, gloss = found[at + 1]
        sign = form[: len(form) - len(form.lstrip("-=~"))]
        found[at : at + 2] = [(found[at][0] + sign, found[at][1]), (form[len(sign) :], gloss)]
    return found


def _text(note: str) -> str:
    return note.replace("\\p", "|")
