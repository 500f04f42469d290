"""Dependencies in CoNLL-X or CoNLL-U."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.parse import FALLBACK, ROOT, UNLABELLED, Parse
from pipeline_pkg.core.words import is_punctuation
from pipeline_pkg.formats.text import read_lines

_RANGE = re.compile(r"\d+-")
_RANGE_OR_EMPTY_NODE = re.compile(r"\d+[-.][1-9]\d*")


class Token(NamedTuple):
    word: str
    tag: str
    head: int  # counted from 0, or ROOT
    relation: str


class Dependencies(NamedTuple):
    line: int
    tokens: list[Token]


def read_conll(path: Path, multiword: bool = True) -> Iterator[Dependencies]:
    """`multiword` says whether to keep the sentences that have a token of several words."""
    for line, rows, has_range in _sentences(path, needs_heads=True):
        tokens = [Token(cells[1], cells[3], int(cells[6]) - 1, cells[7]) for cells in rows]
        if not _is_forest([token.head for token in tokens]):
            problem = "a head is outside the sentence, or the heads form a cycle."
            remedy = "Correct column 7, or remove any empty line inside the sentence."
            raise InputError.at(path, line, f"{problem} {remedy}")
        if multiword or not has_range:
            yield Dependencies(line, tokens)


def read_conll_words(path: Path) -> Iterator[list[str]]:
    """Read the first two columns, and no other."""
    return ([cells[1] for cells in rows] for _, rows, _ in _sentences(path, needs_heads=False))


def _sentences(path: Path, needs_heads: bool) -> Iterator[tuple[int, list[list[str]], bool]]:
    """Yield each one's first line, its words' cells, and whether it has a multiword token."""
    numbered = enumerate((line.strip() for line in read_lines(path)), 1)
    for _, block in groupby(numbered, key=lambda item: bool(item[1])):
        lines = [(number, line) for number, line in block if line and not line.startswith("#")]
        rows: list[list[str]] = []
        for number, line in lines:
            cells = [cell.strip() for cell in line.split("\t" if "\t" in line else None)]
            if _RANGE_OR_EMPTY_NODE.fullmatch(cells[0]):
                continue
            is_whole = len(cells) >= 8 and cells[6].isdecimal() if needs_heads else any(cells[1:2])
            if cells[0] != str(len(rows) + 1) or not is_whole:
                wanted = "its head's number in column 7" if needs_heads else "its form in column 2"
                raise InputError.at(
                    path,
                    number,
                    f"expected the CoNLL row of word {len(rows) + 1}, with {wanted}. Separate "
                    "columns with tabs, and sentences with an empty line.",
                )
            rows.append(cells)
        if rows:
            yield lines[0][0], rows, any(_RANGE.match(line) for _, line in lines)


def _is_forest(heads: list[int]) -> bool:
    rooted = {ROOT}
    for word in range(len(heads)):
        path = set()
        while word not in rooted:
            if word in path or word >= len(heads):
                return False
            path.add(word)
            word = heads[word]
        rooted |= path
    return True


def conllu(tokens: Sequence[str], parse: Parse, text: str | None = None) -> str:
    """`text` is what the tokens were cut from, with single spaces."""
    lines = [f"# text = {text or ' '.join(tokens)}"]
    if parse.is_fallback():
        lines.append(f"# parse = {FALLBACK}")
    symbols = {node.start: node.label for node in parse.constituents if node.end - node.start == 1}
    spans = defaultdict(list)
    for start, end, _, probability in parse.constituents:
        if end - start > 1 and probability is not None:
            spans[start].append(f"{start + 1}-{end}:{probability:.4f}")
    certainty, end = parse.head_probabilities or [None] * len(tokens), 0
    for index, (token, head) in enumerate(zip(tokens, parse.heads, strict=True)):
        relation = "root" if head == ROOT else "punct" if is_punctuation(token) else "dep"
        relation = parse.relations[index] if parse.relations else relation
        tag = parse.tags[index] if parse.tags else "_"
        symbol = "_" if symbols[index] in (UNLABELLED, tag) else symbols[index]
        notes = [] if certainty[index] is None else [f"HeadProb={certainty[index]:.4f}"]
        end = text.find(token, end) + len(token) if text else 0
        notes += ["SpaceAfter=No"] if text and text[end : end + 1].strip() else []
        notes += [f"SpanProb={','.join(spans[index])}"] if spans[index] else []
        lines.append(row(index, token, head, relation, f"{tag}\t{symbol}", "|".join(notes) or "_"))
    return "\n".join(lines) + "\n"


def row(
    index: int, word: str, head: int, relation: str, tags: str = "_\t_", notes: str = "_"
) -> str:
    return f"{index + 1}\t{word}\t_\t{tags}\t_\t{head + 1}\t{relation}\t_\t{notes}"
