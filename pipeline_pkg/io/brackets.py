"""Penn brackets, one tree a line or indented."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.source import Source
from pipeline_pkg.doc import Constituent, Sentence
from pipeline_pkg.doc.words import escape, is_punctuation
from pipeline_pkg.io.text import read_lines

# Nodes with no word of the sentence: Penn's empty elements, and the historical corpora's notes
_MARKUP = {"-NONE-", "CODE", "ID", "METADATA", "META", "REF"}
# Those corpora put an empty element straight under a phrase, as in (NP-SBJ *pro*) and (C 0).
_TRACE = re.compile(r"\*([\w+?]+\*)?(-\d+)?|0")
_PHRASE = re.compile(r"C|W[A-Z]*P|(N|V|P|C|I|Q|ADJ|ADV)P")
_STARRED = re.compile(r"\*([\w+?]+\*)?(-\d+)?")
_VERB = re.compile(r"VB[A-Z]?|BE[A-Z]?|MD")
# A line between trees, as in the Penn and Chinese treebanks
COMMENT = re.compile(r"\*x\*|;;|#|<.*>$")
# As in NP-SBJ-1 and NP=2, but not -LRB-
_FUNCTION_TAGS = re.compile(r"(?<=\w)[-=]\w.*")


def read_trees(path: Source, punctuation: bool = True) -> Iterator[Sentence]:
    """Yield each tree. All its leaves are words, but for punctuation that is left out."""
    pending: list[str] = []
    start = depth = 0
    for number, line in enumerate(read_lines(path), 1):
        if not pending:
            if not line.strip() or COMMENT.match(line.strip()):
                continue
            start = number
        pending.append(line)
        depth += line.count("(") - line.count(")")
        if depth <= 0:
            text, pending = "".join(pending), []
            tree = _bracketing(text, path, start, punctuation)
            # A tree of notes alone, such as a page's number, is no sentence.
            if (
                tree.words
                or not re.search(r"\((CODE|ID) ", text)
                or _bracketing(text, path, start).words
            ):
                yield tree
    if pending:
        raise InputError.at(path, start, "the tree never closes. Add the missing bracket.")


def _bracketing(text: str, path: Source, line: int, punctuation: bool = True) -> Sentence:
    # Imported here, so that writing brackets needs no NLTK.
    from nltk import Tree

    words: list[str] = []

    def walk(node: Tree | str) -> list[Constituent]:
        if isinstance(node, str):
            if punctuation or not is_punctuation(node):
                words.append(node)
            return []
        label = _FUNCTION_TAGS.sub("", node.label())
        if label in _MARKUP or (len(node) == 1 and _is_empty_element(label, node[0])):
            return []
        start = len(words)
        below = [constituent for child in node for constituent in walk(child)]
        return [Constituent(start, len(words), label), *below] if words[start:] else []

    try:
        constituents = walk(Tree.fromstring(text))
    except (ValueError, RecursionError) as error:
        remedy = "Write one tree, as in (NP (DT a) (NN cat)), with -LRB- and -RRB- for brackets."
        raise InputError.at(path, line, f"this is not a bracketed tree. {remedy}") from error
    return Sentence.of(words, words=words, constituents=constituents, line=line)


def _is_empty_element(label: str, child: object) -> bool:
    pattern = _TRACE if _PHRASE.fullmatch(label) else _STARRED if _VERB.fullmatch(label) else None
    return bool(pattern and isinstance(child, str) and pattern.fullmatch(child))


def brackets(sentence: Sentence) -> str:
    opening = defaultdict(list)
    for node in sentence.constituents:
        opening[node.start].append(f"({node.label} ")
    closing = Counter(node.end - 1 for node in sentence.constituents)
    return " ".join(
        "".join(opening[index]) + _leaf(token) + ")" * closing[index]
        for index, token in enumerate(sentence.forms)
    )


def _leaf(token: str) -> str:
    # Tree readers take a backslash before a bracket for an escape.
    return escape("_".join(token.split()) or "_") + " " * token.endswith("\\")
