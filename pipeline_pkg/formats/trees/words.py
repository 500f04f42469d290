"""A treebank as text: its own tokens, and nothing else."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from pipeline_pkg.formats.text import read_lines
from pipeline_pkg.formats.trees.brackets import read_trees
from pipeline_pkg.formats.trees.conll import is_conll, records_of

_BRACKETS = (".mrg", ".psd", ".ptb", ".trees")
_PRETERMINAL = re.compile(r"\([^\s()]+ [^()]+\)")
_LOOSE_WORD = re.compile(r"(^|\))\s*[^\s()]")


def treebank_words(path: Path, suffix: str) -> Iterator[list[str]] | None:
    """Return None for a file that neither its name nor its first lines show to be a treebank."""
    top = [line.strip() for line in islice(read_lines(path), 200) if line.strip()]
    first = next((line for line in top if not line.startswith("#")), "")
    if is_conll(suffix, first):
        return (list(own.tokens) for own in records_of(enumerate(read_lines(path), 1), path))
    bracketed = [line for line in top if _PRETERMINAL.search(line) and not _LOOSE_WORD.search(line)]
    if suffix in _BRACKETS or (
        first[:1] == "(" and 2 * len(bracketed) > len(top) and "))" in "".join(top)
    ):
        return (tree.words for tree in read_trees(path) if tree.words)
    return None
