"""Read a split's gold files, for evaluation."""

import logging
from pathlib import Path

from pipeline_pkg.data.artifacts import GOLD
from pipeline_pkg.data.parse import Constituent
from pipeline_pkg.readers.gold import read_gold

log = logging.getLogger(__name__)


def run(
    gold: Path,
    trees: Path | None = None,
    dependencies: Path | None = None,
    punctuation: bool = True,
) -> None:
    sentences = read_gold(trees, dependencies, punctuation)
    rows = (
        sentence._asdict() | {"sentence": index, "constituents": _records(sentence.constituents)}
        for index, sentence in enumerate(sentences)
    )
    GOLD.write(gold, rows)
    log.info("%d gold sentences", len(sentences))


def _records(constituents: list[Constituent] | None) -> list[tuple[int, int, str]] | None:
    return None if constituents is None else [node[:3] for node in constituents]
