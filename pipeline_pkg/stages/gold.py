"""Read a split's gold files, for evaluation."""

import logging
from pathlib import Path

from pipeline_pkg.data.artifacts import GOLD
from pipeline_pkg.readers.gold import read_gold

log = logging.getLogger(__name__)


def run(gold: Path, trees: Path | None = None, dependencies: Path | None = None) -> None:
    sentences = read_gold(trees, dependencies)
    rows = (
        sentence._asdict()
        | {
            "sentence": index,
            "constituents": sentence.constituents and [node[:3] for node in sentence.constituents],
        }
        for index, sentence in enumerate(sentences)
    )
    GOLD.write(gold, rows)
    log.info("%d gold sentences", len(sentences))
