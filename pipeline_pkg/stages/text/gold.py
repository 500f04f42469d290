"""Read a split's gold files, for evaluation."""

import logging
from pathlib import Path

from pipeline_pkg.artifacts.parses import write_gold_sentences
from pipeline_pkg.formats.trees.gold import read_gold

log = logging.getLogger(__name__)


def run(
    gold: Path,
    trees: Path | None = None,
    dependencies: Path | None = None,
    punctuation: bool = True,
) -> None:
    sentences = read_gold(trees, dependencies, punctuation)
    write_gold_sentences(gold, sentences)
    log.info("%d gold sentences", len(sentences))
