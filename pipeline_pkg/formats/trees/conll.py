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
    numbered = enumerate((line.strip() for line in read_lines(path)), 1)
    for _, block in groupby(numbered, key=lambda item: bool(item[1])):
        rows = [(number, line) for number, line in block if line and not line.startswith("#")]
        tokens: list[Token] = []
        for number, line in rows:
            cells = [cell.strip() for cell in line.split("\t" if "\t" in line else None)]
            if _RANGE_OR_EMPTY_NODE.fullmatch(cells[0]):
                continue
            if len(cells) < 8 or cells[0] != str(len(tokens) + 1) or not cells[6].isdecimal():
                raise InputError.at(
                    path,
                    number,
                    f"expected the CoNLL row of word {len(tokens) + 1}, with its head's number in "
                    "column 7. Separate columns with tabs, and sentences with an empty line.",
                )
            tokens.append(Token(cells[1], cells[3], int(cells[6]) - 1, cells[7]))
        if not _is_forest([token.head for token in tokens]):
            problem = "a head is outside the sentence, or the heads form a cycle."
            remedy = "Correct column 7, or remove any empty line inside the sentence."
            raise InputError.at(path, rows[0][0], f"{problem} {remedy}")
        if tokens and (multiword or not any(_RANGE.match(line) for _, line in rows)):
            yield Dependencies(rows[0][0], tokens)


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


def conllu(tokens: Sequence[str], parse: Parse) -> str:
    lines = [f"# text = {' '.join(tokens)}"]
    if parse.is_fallback():
        lines.append(f"# parse = {FALLBACK}")
    tags = {node.start: node.label for node in parse.constituents if node.end - node.start == 1}
    spans = defaultdict(list)
    for start, end, _, probability in parse.constituents:
        if end - start > 1 and probability is not None:
            spans[start].append(f"{start + 1}-{end}:{probability:.4f}")
    certainty = parse.head_probabilities or [None] * len(tokens)
    for index, (token, head) in enumerate(zip(tokens, parse.heads, strict=True)):
        relation = "root" if head == ROOT else "punct" if is_punctuation(token) else "dep"
        notes = [] if certainty[index] is None else [f"HeadProb={certainty[index]:.4f}"]
        notes += [f"SpanProb={','.join(spans[index])}"] if spans[index] else []
        tag = "_" if tags[index] == UNLABELLED else tags[index]
        lines.append(row(index, token, head, relation, tag, "|".join(notes) or "_"))
    return "\n".join(lines) + "\n"


def row(index: int, word: str, head: int, relation: str, tag: str = "_", notes: str = "_") -> str:
    return f"{index + 1}\t{word}\t_\t_\t{tag}\t_\t{head + 1}\t{relation}\t_\t{notes}"
