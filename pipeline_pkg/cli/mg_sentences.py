"""The sentences that `groundgram mg` learns from."""

from pathlib import Path

from pipeline_pkg.api.minimalist import Numbered
from pipeline_pkg.io.conllu import read_treebank
from pipeline_pkg.io.lexicon import words_of
from pipeline_pkg.io.text import read_lines


def lines_in(path: Path) -> Numbered:
    return ((number, words_of(line), None) for number, line in enumerate(read_lines(path), 1))


def sentences_in(path: Path, gold: str | None) -> Numbered:
    """Return the lines that have words or, with `gold`, that column of a treebank and its heads."""
    if not gold:
        return (sentence for sentence in lines_in(path) if sentence[1])
    return ((s.line, s.tags if gold == "tags" else s.forms, s.heads) for s in read_treebank(path))
