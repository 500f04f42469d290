"""Penn brackets, one tree a line or indented."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.parse import Constituent, Parse
from pipeline_pkg.core.source import Source
from pipeline_pkg.core.startup import import_nltk
from pipeline_pkg.core.words import escape, is_punctuation
from pipeline_pkg.formats.text import read_lines

_EMPTY_ELEMENT = "-NONE-"
# As in NP-SBJ-1 and NP=2, but not -LRB-
_FUNCTION_TAGS = re.compile(r"(?<=\w)[-=]\w.*")


class Bracketing(NamedTuple):
    line: int
    words: list[str]
    constituents: list[Constituent]


def read_trees(path: Source, punctuation: bool = True) -> Iterator[Bracketing]:
    pending: list[str] = []
    start = depth = 0
    for number, line in enumerate(read_lines(path), 1):
        if not pending:
            if not line.strip():
                continue
            start = number
        pending.append(line)
        depth += line.count("(") - line.count(")")
        if depth <= 0:
            yield _bracketing("".join(pending), path, start, punctuation)
            pending = []
    if pending:
        raise InputError.at(path, start, "the tree never closes. Add the missing bracket.")


def _bracketing(text: str, path: Source, line: int, punctuation: bool) -> Bracketing:
    # Imported here, so that writing brackets needs no NLTK.
    import_nltk()
    from nltk import Tree

    words: list[str] = []

    def walk(node: Tree | str) -> list[Constituent]:
        if isinstance(node, str):
            if punctuation or not is_punctuation(node):
                words.append(node)
            return []
        if node.label() == _EMPTY_ELEMENT:
            return []
        start = len(words)
        below = [constituent for child in node for constituent in walk(child)]
        label = _FUNCTION_TAGS.sub("", node.label())
        return [Constituent(start, len(words), label), *below] if words[start:] else []

    try:
        constituents = walk(Tree.fromstring(text))
    except (ValueError, RecursionError) as error:
        remedy = "Write one tree, as in (NP (DT a) (NN cat)), with -LRB- and -RRB- for brackets."
        raise InputError.at(path, line, f"this is not a bracketed tree. {remedy}") from error
    return Bracketing(line, words, constituents)


def brackets(tokens: Sequence[str], parse: Parse) -> str:
    opening = defaultdict(list)
    for node in parse.constituents:
        opening[node.start].append(f"({node.label} ")
    closing = Counter(node.end - 1 for node in parse.constituents)
    return " ".join(
        "".join(opening[index]) + _leaf(token) + ")" * closing[index]
        for index, token in enumerate(tokens)
    )


def _leaf(token: str) -> str:
    # Tree readers take a backslash before a bracket for an escape.
    return escape("_".join(token.split()) or "_") + " " * token.endswith("\\")
