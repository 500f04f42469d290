"""Fit the cue networks to the training text."""

import logging
from collections.abc import Sequence
from itertools import compress
from pathlib import Path

from pipeline_pkg.artifacts.text import read_tokens, token_counts
from pipeline_pkg.artifacts.transfer import read_encodings
from pipeline_pkg.core.hardware import find_device, use_threads
from pipeline_pkg.core.settings import Heads
from pipeline_pkg.transfer.adaptation import adapt
from pipeline_pkg.transfer.committee import Committee
from pipeline_pkg.transfer.statistics.sample import sample
from pipeline_pkg.transfer.statistics.tables import read_tables

log = logging.getLogger(__name__)


def run(
    tokens: Path,
    statistics: Path,
    networks: Path,
    reader: Path,
    encoder: str | None,
    heads: Heads,
    rounds: int,
    encodings: Sequence[Path] = (),
    device: str = "cpu",
    threads: int = 1,
) -> None:
    use_threads(1)
    committee = Committee.load(networks).to(find_device(device))
    chosen = sample(token_counts(tokens))
    sentences = list(compress(read_tokens(tokens), chosen))
    vectors = [own.copy() for own in compress(read_encodings(encodings), chosen)]
    found = adapt(
        committee, read_tables(statistics), sentences, vectors, encoder, heads, rounds, threads
    )
    found.save(reader)
    log.info("%s", found.adaptation)
