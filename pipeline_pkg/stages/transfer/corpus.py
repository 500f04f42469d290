"""Write the whole text, parsed and in order, as CoNLL-U."""

import logging
from pathlib import Path

from pipeline_pkg.artifacts.files import atomic
from pipeline_pkg.artifacts.parses import PARSES, parse_of
from pipeline_pkg.artifacts.text import TOKENS
from pipeline_pkg.core.punctuation import attach_punctuation, find_leaves
from pipeline_pkg.core.sentence import Utterance
from pipeline_pkg.formats.trees.conllu import conllu

log = logging.getLogger(__name__)


def run(tokens: Path, parses: Path, corpus: Path, parser: str) -> None:
    """`parser` says what made the labels."""
    with atomic(corpus) as partial, partial.open("w", encoding="utf-8", newline="\n") as file:
        print(f"# labelled_by = {parser}", file=file)
        for row, found in zip(TOKENS.rows(tokens), PARSES.rows(parses), strict=True):
            line = row["tokens"]
            parse = attach_punctuation(parse_of(found), find_leaves(row["words"], line), len(line))
            file.write(conllu(Utterance(row["sentence"] + 1, line, row["caption"]), parse))
    log.info("Wrote %s", corpus)
