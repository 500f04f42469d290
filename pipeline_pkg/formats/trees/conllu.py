"""A parse as CoNLL-U that passes the validator of Universal Dependencies at level 2."""

import re
from collections import defaultdict
from collections.abc import Sequence
from unicodedata import is_normalized, normalize

from pipeline_pkg.core.example import Example
from pipeline_pkg.core.parse import FALLBACK, ROOT, UNLABELLED, Parse
from pipeline_pkg.core.punctuation import PUNCTUATION
from pipeline_pkg.core.sentence import Utterance
from pipeline_pkg.core.universal import TAGS
from pipeline_pkg.core.words import is_punctuation
from pipeline_pkg.formats.trees.conll import surface

_ID, _FORM, _UPOS, _XPOS, _HEAD, _DEPREL, _MISC = 0, 1, 3, 4, 6, 7, 9
_COLUMNS, _NO_SPACE = 10, "SpaceAfter=No"
_SENT_ID, _TEXT = re.compile(r"#\s*sent_id\s*=\s*(\S.*)"), re.compile(r"#\s*text\s*=\s*(.*)")
_FALLBACK, _CORRECTED = f"# parse = {FALLBACK}", "# corrected = yes"
# What says which model made a tree
_SIGNATURE = re.compile(r"#\s*(labelled_by|parser|corrected)\s*=")


def conllu(given: Utterance, parse: Parse) -> str:
    """Return a record with its closing empty line. The format has none for an empty sentence."""
    if not given.tokens:
        return ""
    rows = _cells(given.rows or [(str(n), token) for n, token in enumerate(given.tokens, 1)])
    _annotate([row for row in rows if row[_ID].isdecimal()], parse)
    return _record(given, rows, [_FALLBACK] * parse.is_fallback())


def corrected(sentence: Utterance, example: Example, identifiers: set[str]) -> str:
    """Return a completed example, in place of a sentence of the text.

    It keeps its own sent_id, unless that is a number or is among the `identifiers` so far.
    """
    rows, certainty = _cells(example.rows), example.head_probabilities
    for word, row in enumerate(row for row in rows if row[_ID].isdecimal()):
        row[_UPOS], row[_DEPREL] = str(example.tags[word]), str(example.relations[word])
        row[_HEAD] = str((example.heads[word] or 0) + 1)
        if certainty and certainty[word] is not None:
            _note(row, "HeadProb", f"{certainty[word]:.4f}")
    comments = [line for line in example.comments if not _SIGNATURE.match(line)]
    for found in filter(None, map(_SENT_ID.match, list(comments))):
        if found[1].isdecimal() or found[1] in identifiers:
            comments[comments.index(found.string)] = f"# sent_id = {sentence.number}"
        identifiers.add(found[1])
    return _record(sentence._replace(comments=comments), rows, [_CORRECTED])


def _cells(source: Sequence[Sequence[str]]) -> list[list[str]]:
    return [
        [normalize("NFC", " ".join(cell.split())) or "_" for cell in row[:_COLUMNS]]
        + ["_"] * (_COLUMNS - len(row))
        for row in source
    ]


def _record(given: Utterance, rows: Sequence[list[str]], remarks: Sequence[str]) -> str:
    comments = [normalize("NFC", line) for line in given.comments if line != _FALLBACK]
    if not any(map(_SENT_ID.match, comments)):
        comments.append(f"# sent_id = {given.number}")
    stated = next(filter(None, map(_TEXT.match, comments)), None)
    text = _space(surface(rows), stated[1] if stated else normalize("NFC", given.text))
    if not stated:
        comments.append(f"# text = {text}")
    elif stated[1].split() != text.split():
        comments[comments.index(stated.string)] = f"# text = {text}"
    lines = [*comments, *remarks, *map("\t".join, rows)]
    return "\n".join(lines) + "\n\n"


def _annotate(words: Sequence[list[str]], parse: Parse) -> None:
    symbols = {node.start: node.label for node in parse.constituents if node.end - node.start == 1}
    spans = defaultdict(list)
    for start, end, _, probability in parse.constituents:
        if end - start > 1 and probability is not None:
            spans[start].append(f"{start + 1}-{end}:{probability:.4f}")
    certainty = parse.head_probabilities or [None] * len(words)
    for index, (row, head) in enumerate(zip(words, parse.heads, strict=True)):
        is_mark = is_punctuation(row[_FORM])
        if row[_UPOS] not in TAGS:
            # CoNLL-X has a language's own tag here.
            row[_XPOS] = row[_UPOS] if row[_XPOS] == "_" else row[_XPOS]
            row[_UPOS] = PUNCTUATION if is_mark else "X"
        row[_UPOS] = parse.tags[index] if parse.tags else row[_UPOS]
        if row[_XPOS] == "_" and symbols.get(index) not in (None, UNLABELLED, *TAGS):
            row[_XPOS] = symbols[index]
        relation = "root" if head == ROOT else "punct" if is_mark else "dep"
        row[_HEAD] = str(head + 1)
        row[_DEPREL] = parse.relations[index] if parse.relations else relation
        _note(row, "HeadProb", "" if certainty[index] is None else f"{certainty[index]:.4f}")
        _note(row, "SpanProb", ",".join(spans[index]))


def _note(row: list[str], name: str, value: str) -> None:
    """Set one attribute of MISC, or with no value remove it."""
    own, notes = f"{name}={value}", [note for note in row[_MISC].split("|") if note != "_"]
    if not value or own not in notes:
        notes = [note for note in notes if not note.startswith(f"{name}=")] + [own] * bool(value)
        row[_MISC] = "|".join(notes) or "_"


def _space(tokens: Sequence[list[str]], text: str) -> str:
    """Mark the tokens that `text` has no gap after, and return the text that they then spell."""
    spelt, end = "", 0
    for row, following in zip(tokens, [row[_FORM] for row in tokens[1:]], strict=False):
        is_joined = _NO_SPACE in row[_MISC].split("|")
        if (start := text.find(row[_FORM], end)) >= 0:
            end = start + len(row[_FORM])
            is_joined = text.startswith(following, end)
        is_joined &= is_normalized("NFC", row[_FORM] + following)
        _note(row, "SpaceAfter", "No" * is_joined)
        spelt += row[_FORM] + " " * (not is_joined)
    return spelt + tokens[-1][_FORM]
