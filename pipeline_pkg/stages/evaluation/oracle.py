"""The best possible binary trees, read off the gold. They are a ceiling, not a parser."""

import logging
from pathlib import Path

from pipeline_pkg.artifacts.parses import PARSES, read_gold_sentences
from pipeline_pkg.core.trivial import best_binary

log = logging.getLogger(__name__)


def run(gold: Path, parses: Path) -> None:
    sentences = list(enumerate(read_gold_sentences(gold)))
    rows = (vars(best_binary(s)) | {"sentence": index, "words": s.words} for index, s in sentences)
    PARSES.write(parses, rows)
    log.info("Made %d gold trees binary", len(sentences))
