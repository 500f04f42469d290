"""Reading CoNLL-U and CoNLL-X: as it stands, as a whole treebank, or as corrected trees."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.source import Source
from pipeline_pkg.doc import RELATIONS, ROOT, TAGS, Sentence, Token
from pipeline_pkg.doc.sentence import split_comment
from pipeline_pkg.doc.tree import cycle_in
from pipeline_pkg.doc.universal import universal
from pipeline_pkg.io.text import read_lines

COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split()
_RANGE, _EMPTY_NODE = r"([1-9]\d{0,8})-([1-9]\d{0,8})", r"\d{1,9}\.[1-9]\d{0,8}"
_FEATURE = re.compile(r"([A-Z][A-Za-z0-9]*(?:\[[a-z0-9]+\])?)=((?:,?[A-Z0-9][A-Za-z0-9]*+)+)")
# A row's line and its cells
_Rows = list[tuple[int, list[str]]]


def read_conllu(path: Source, is_ud: bool = True) -> Iterator[Sentence]:
    """Read every column, for a sentence that will be written again.

    Unless `is_ud`, features may be in any notation, and those that are not UD's move to MISC.
    """
    for comments, rows in _blocks(path, keeps_all=True):
        if rows:
            yield _sentence(comments, _with_features(rows, path, is_ud), path)


def read_treebank(path: Source) -> Iterator[Sentence]:
    """Read sentences that each have a whole tree, or several."""
    for comments, rows in (block for block in _blocks(path) if block[1]):
        for line, cells in _words(rows):
            if not cells[6].isdecimal():
                raise _misplaced(path, line, cells[0], "its head's number in column 7")
        sentence = _sentence(comments, rows, path)
        heads = [len(rows) if token.head is None else token.head for token in sentence.tokens]
        if max(heads) >= len(heads) or cycle_in(heads):
            problem = "a head is outside the sentence, or the heads form a cycle."
            remedy = "Correct column 7, or remove any empty line inside the sentence."
            raise InputError.at(path, sentence.line, f"{problem} {remedy}")
        yield sentence


def read_corrected(path: Source, encoding: str = "") -> Iterator[Sentence]:
    """Read trees that may be partial, in UD's labels. Comments at the end come with no token."""
    for comments, rows in _blocks(path, keeps_all=True, encoding=encoding):
        words = _words(rows)
        for line, cells in words:
            if problem := _mend_labels(cells, len(words)):
                raise InputError.at(path, line, problem)
        sentence = _sentence(comments, _with_features(rows, path, True), path)
        _check_tree(sentence, [line for line, _ in words], path)
        yield sentence


def _blocks(
    path: Source, keeps_all: bool = False, encoding: str = ""
) -> Iterator[tuple[list[str], _Rows]]:
    """Yield each sentence's comments and rows. With `keeps_all`, no column may be passed over."""
    comments: list[str] = []
    rows: _Rows = []
    names, words = COLUMNS, 0
    for line, text in enumerate(
        map(str.strip, chain(read_lines(path, encoding=encoding), [""])), 1
    ):
        if text.startswith("#"):
            key, value = split_comment(text)
            names = value.upper().split() if key == "global.columns" else names
            comments += [text] * (key != "global.columns")
        elif text:
            cells = [cell.strip() or "_" for cell in text.split("\t" if "\t" in text else None)]
            if keeps_all and (len(cells) > len(names) or not set(names) <= set(COLUMNS)):
                problem = "the row has a column that CoNLL-U does not, as in CoNLL-U Plus."
                raise InputError.at(path, line, f"{problem} Move it into MISC, or remove it.")
            if names is not COLUMNS:
                cells = [dict(zip(names, cells, strict=False)).get(name, "_") for name in COLUMNS]
            if cells[0] == str(words + 1) and cells[1:]:
                words += 1
            elif not re.fullmatch(f"{_RANGE}|{_EMPTY_NODE}", cells[0]):
                raise _misplaced(path, line, str(words + 1), "its form in column 2")
            rows.append((line, cells[:10] + ["_"] * (10 - len(cells))))
        elif words:
            yield comments, rows
            comments, rows, words = [], [], 0
    if comments:
        yield comments, []


def _misplaced(path: Source, line: int, word: str, wanted: str) -> InputError:
    remedy = "Separate columns with tabs, and sentences with an empty line."
    return InputError.at(
        path, line, f"expected the CoNLL row of word {word}, with {wanted}. {remedy}"
    )


def _words(rows: _Rows) -> _Rows:
    return [row for row in rows if row[1][0].isdecimal()]


def _sentence(comments: list[str], rows: _Rows, path: Source) -> Sentence:
    tokens: list[Token] = []
    multiwords, empty_nodes, covered, length = [], [], 0, len(_words(rows))
    for line, (name, form, *cells) in rows:
        # CoNLL-X has a second head and its relation in the last two columns.
        cells[6:] = ["_", "_"] if cells[6].isdecimal() else cells[6:]
        lemma, upos, xpos, feats, head, *rest = (None if cell == "_" else cell for cell in cells)
        place = int(head) - 1 if head and head.isdecimal() and len(head) < 9 else None
        token = Token(form, lemma, upos, xpos, feats, place, *rest)  # type: ignore[arg-type]
        if name.isdecimal():
            tokens.append(token)
        elif span := re.fullmatch(_RANGE, name):
            if not covered < int(span[1]) <= int(span[2]) <= length:
                problem = f"{name} overlaps another token, or is outside the sentence. Correct it."
                raise InputError.at(path, line, problem)
            multiwords.append(token._replace(id=name))
            covered = int(span[2])
        else:
            empty_nodes.append(token._replace(id=name))
    found = Sentence((), (), comments, multiwords, empty_nodes, line=rows[0][0] if rows else 0)
    return found.with_tokens(tokens)


def _with_features(rows: _Rows, path: Source, is_ud: bool) -> _Rows:
    """Put each row's features in UD's order, without spaces."""
    for line, cells in (row for row in rows if row[1][5] != "_"):
        found = [_FEATURE.fullmatch(part) for part in "".join(cells[5].split()).split("|") if part]
        values: dict[str, set[str]] = {}
        for match in filter(None, found):
            values.setdefault(match[1], set()).update(filter(None, match[2].split(",")))
        if all(found):
            parts = (f"{name}={','.join(sorted(v, key=str.lower))}" for name, v in values.items())
            cells[5] = "|".join(sorted(parts, key=str.lower)) or "_"
        elif is_ud:
            remedy = "In column 6, write _ or features such as Number=Plur|Tense=Pres."
            raise InputError.at(path, line, f"{cells[5]!r} is not in UD's notation. {remedy}")
        else:
            cells[5], cells[8:] = "_", ["_", f"Features={cells[5].replace('|', ',')}"]
    return rows


def _mend_labels(cells: list[str], length: int) -> str | None:
    """Put a row's tag and relation in UD's case. Return what is wrong with them or the head."""
    tag, head, relation = cells[3].upper(), cells[6], cells[7].lower()
    if tag not in ("_", *TAGS):
        remedy = f"In column 4, write _ or one of {' '.join(TAGS)}."
        return f"{cells[3]!r} is not a universal tag. {remedy}"
    if head != "_" and not (head.isdecimal() and len(head) < 9 and int(head) <= length):
        return f"{head!r} is not a head. In column 7, write _ or a number from 0 to {length}."
    if relation != "_" and universal(relation) not in RELATIONS:
        remedy = "In column 8, write _ or one such as nsubj or nmod:poss."
        return f"{cells[7]!r} is not a universal relation. {remedy}"
    cells[3], cells[6:8] = tag, ["0" if (head, relation) == ("_", "root") else head, relation]
    return None


def _check_tree(sentence: Sentence, lines: Sequence[int], path: Source) -> None:
    heads = [token.head for token in sentence.tokens]
    roots = [word for word, head in enumerate(heads) if head == ROOT]
    if roots[1:]:
        problem = f"this is a second root, after word {roots[0] + 1}."
        raise InputError.at(path, lines[roots[1]], f"{problem} Give one of them a head, or _.")
    if cycle := cycle_in(heads):
        words = " > ".join(str(word + 1) for word in [*cycle, cycle[0]])
        problem = f"the heads form a cycle: {words}. Correct one of them in column 7, or write _."
        raise InputError.at(path, lines[cycle[0]], problem)
    for line, token in zip(lines, sentence.tokens, strict=True):
        if token.deprel and (universal(token.deprel) == "root") != (token.head == ROOT):
            problem = "the head 0 and the relation root go together. Correct column 7 or 8."
            raise InputError.at(path, line, problem)
