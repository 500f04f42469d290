"""Reading CoNLL-X and CoNLL-U."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.parse import ROOT
from pipeline_pkg.core.sentence import Utterance
from pipeline_pkg.core.source import Source
from pipeline_pkg.formats.text import read_lines

SUFFIXES = (".conllu", ".conllx", ".conll")
_FIRST_ROW = re.compile(r"(1(-\d+)?|0\.1)((\t[^\t]*){7,9}|(?=.* _ )( +\S+){9})")
_RANGE_OR_EMPTY_NODE = re.compile(r"\d+[-.][1-9]\d*")


class Token(NamedTuple):
    word: str
    tag: str
    head: int  # counted from 0, or ROOT
    relation: str


class Dependencies(NamedTuple):
    line: int
    tokens: list[Token]


def fits(top: Iterable[str]) -> bool:
    """Say whether a file's first lines, without their white space, are those of CoNLL."""
    return bool(_FIRST_ROW.fullmatch(next((own for own in top if own[:1] not in "#"), "")))


def read_conll(path: Source, multiword: bool = True) -> Iterator[Dependencies]:
    """`multiword` says whether to keep the sentences that have a token of several words."""
    for line, _, rows in blocks(enumerate(read_lines(path), 1), path, needs_heads=True):
        words = (cells for cells in rows if cells[0].isdecimal())
        tokens = [Token(cells[1], cells[3], int(cells[6]) - 1, cells[7]) for cells in words]
        if not is_forest([token.head for token in tokens]):
            problem = "a head is outside the sentence, or the heads form a cycle."
            remedy = "Correct column 7, or remove any empty line inside the sentence."
            raise InputError.at(path, line, f"{problem} {remedy}")
        if multiword or not any("-" in cells[0] for cells in rows):
            yield Dependencies(line, tokens)


def read_texts(path: Source) -> Iterator[str]:
    """Yield each sentence as it is written, in which a multiword token stands for its words."""
    for _, _, rows in blocks(enumerate(read_lines(path), 1), path, needs_heads=False):
        yield " ".join(cells[1] for cells in surface(rows) if cells[1:])


def surface(rows: Iterable[list[str]]) -> list[list[str]]:
    found, covered = [], 0
    for row in rows:
        first, _, last = row[0].partition("-")
        if first.isdecimal() and int(first) > covered:
            found.append(row)
            covered = int(last or first)
    return found


def records_of(lines: Iterable[tuple[int, str]], path: Source) -> Iterator[Utterance]:
    """Take numbered lines, which need only the first two columns."""
    for number, (_, comments, rows) in enumerate(blocks(lines, path, needs_heads=False), 1):
        words = [cells[1] for cells in rows if cells[0].isdecimal()]
        yield Utterance(number, words, "", comments, rows)


def blocks(
    lines: Iterable[tuple[int, str]], path: Source, needs_heads: bool
) -> Iterator[tuple[int, list[str], list[list[str]]]]:
    """Yield the line of each sentence's first row, its comments, and the cells of its rows."""
    comments: list[str] = []
    rows: list[list[str]] = []
    start = words = 0
    for number, line in chain(((n, text.strip()) for n, text in lines), [(0, "")]):
        if line.startswith("#"):
            comments.append(line)
        elif line:
            cells = [cell.strip() for cell in line.split("\t" if "\t" in line else None)]
            start = start if rows else number
            rows.append(cells)
            if _RANGE_OR_EMPTY_NODE.fullmatch(cells[0]):
                continue
            words += 1
            is_whole = len(cells) >= 8 and cells[6].isdecimal() if needs_heads else any(cells[1:2])
            if cells[0] != str(words) or not is_whole:
                wanted = "its head's number in column 7" if needs_heads else "its form in column 2"
                raise InputError.at(
                    path,
                    number,
                    f"expected the CoNLL row of word {words}, with {wanted}. Separate "
                    "columns with tabs, and sentences with an empty line.",
                )
        elif words:
            yield start, comments, rows
            comments, rows, words = [], [], 0


def is_forest(heads: list[int]) -> bool:
    return all(ROOT <= head < len(heads) for head in heads) and not cycle_in(heads)


def cycle_in(heads: Sequence[int | None]) -> list[int]:
    """Return the words of a cycle, from its first, or none. A head of None is open."""
    seen = {ROOT}
    for start in range(len(heads)):
        path: list[int] = []
        word: int | None = start
        while word is not None and word not in seen:
            seen.add(word)
            path.append(word)
            word = heads[word]
        if word in path:
            cycle = path[path.index(word) :]
            first = cycle.index(min(cycle))
            return cycle[first:] + cycle[:first]
    return []
