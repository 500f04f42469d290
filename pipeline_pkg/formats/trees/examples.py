"""Reading a user's corrected trees, in which `_` leaves a head, a tag or a relation open."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.example import Example
from pipeline_pkg.core.parse import ROOT
from pipeline_pkg.core.settings import MAX_TOKENS
from pipeline_pkg.core.universal import RELATIONS, TAGS, universal
from pipeline_pkg.formats.text import read_lines
from pipeline_pkg.formats.trees.conll import blocks, cycle_in, surface

_OPEN = ("_", "")


def read_examples(path: Path) -> Iterator[Example]:
    """A sentence with nothing but its words corrects nothing, and is passed over."""
    for start, comments, rows in blocks(enumerate(read_lines(path), 1), path, needs_heads=False):
        words = {start + index: row for index, row in enumerate(rows) if row[0].isdecimal()}
        if len(words) > MAX_TOKENS:
            problem = f"the sentence has over {MAX_TOKENS} tokens. Split it, or leave it out."
            raise InputError.at(path, start, problem)
        labels = [_labels(row, len(words), path, line) for line, row in words.items()]
        tags, heads, relations = zip(*labels, strict=True)
        _check_tree(heads, list(words), path)
        for line, (_, head, relation) in zip(words, labels, strict=True):
            if relation and (universal(relation) == "root") != (head == ROOT):
                problem = "the head 0 and the relation root go together. Correct column 7 or 8."
                raise InputError.at(path, line, problem)
        if any(own != (None, None, None) for own in labels):
            tokens, written = (
                [row[1] for row in own if row[1:]] for own in (words.values(), surface(rows))
            )
            yield Example(tokens, tags, heads, relations, written, comments, rows)


def _labels(
    row: Sequence[str], length: int, path: Path, line: int
) -> tuple[str | None, int | None, str | None]:
    padded = [*row, *_OPEN * 4]
    tag, head, relation = padded[3].upper(), padded[6], padded[7].lower()
    head = "0" if head in _OPEN and relation == "root" else head
    if tag not in (*_OPEN, *TAGS):
        problem = (
            f"{row[3]!r} is not a universal tag. In column 4, write _ or one of {' '.join(TAGS)}."
        )
    elif head not in _OPEN and not (head.isdecimal() and len(head) < 9 and int(head) <= length):
        problem = f"{head!r} is not a head. In column 7, write _ or a number from 0 to {length}."
    elif relation not in _OPEN and universal(relation) not in RELATIONS:
        problem = (
            f"{row[7]!r} is not a universal relation. In column 8, write _ or one such as nsubj "
            "or nmod:poss."
        )
    else:
        return (
            None if tag in _OPEN else tag,
            None if head in _OPEN else int(head) - 1,
            None if relation in _OPEN else relation,
        )
    raise InputError.at(path, line, problem)


def _check_tree(heads: Sequence[int | None], lines: Sequence[int], path: Path) -> None:
    roots = [word for word, head in enumerate(heads) if head == ROOT]
    if roots[1:]:
        problem = (
            f"this is a second root, after word {roots[0] + 1}. Give one of them a head, or _."
        )
        raise InputError.at(path, lines[roots[1]], problem)
    if cycle := cycle_in(heads):
        words = " > ".join(str(own + 1) for own in [*cycle, cycle[0]])
        problem = f"the heads form a cycle: {words}. Correct one of them in column 7, or write _."
        raise InputError.at(path, lines[cycle[0]], problem)
