"""Bracketed trees, of which only the words are read."""

import re
from collections.abc import Sequence

from pipeline_pkg.doc import Sentence
from pipeline_pkg.io.brackets import COMMENT, read_trees
from pipeline_pkg.io.records import Found, Request

SUFFIXES, DESCRIPTION = (".mrg", ".psd", ".ptb", ".trees"), "bracketed trees"
_PRETERMINAL = re.compile(r"\([^\s()]+ [^()]+\)")
_LOOSE_WORD = re.compile(r"(^|\))\s*[^\s()]")


def read(request: Request) -> Found:
    return (Sentence.of(tree.words, line=tree.line) for tree in read_trees(request.path))


def resembles(top: Sequence[str], request: Request) -> bool:
    lines = [line for line in top if line and not COMMENT.match(line)] or [""]
    trees = sum(bool(_PRETERMINAL.search(line) and not _LOOSE_WORD.search(line)) for line in lines)
    return lines[0][:1] == "(" and 2 * trees > len(lines) and "))" in "".join(lines)
