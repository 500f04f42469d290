"""Read a split's gold files, for evaluation."""

import logging
from pathlib import Path

from pipeline_pkg.artifacts.parses import write_gold_sentences
from pipeline_pkg.formats.trees.gold import read_gold, read_whole_gold

log = logging.getLogger(__name__)


def run(
    gold: Path,
    whole: Path,
    trees: Path | None = None,
    dependencies: Path | None = None,
    **reading: bool,
) -> None:
    """`gold` gets the words that are parsed, and `whole` every token."""
    sentences = read_gold(trees, dependencies, **reading)
    write_gold_sentences(gold, sentences)
    write_gold_sentences(whole, read_whole_gold(trees, dependencies, **reading))
    log.info("%d gold sentences", len(sentences))
