"""Fit the cue networks to the training text."""

import logging
from collections.abc import Sequence
from itertools import compress
from pathlib import Path

from pipeline_pkg.artifacts.grounding import CONCRETENESS
from pipeline_pkg.artifacts.parquet import Row
from pipeline_pkg.artifacts.text import TOKENS, token_counts
from pipeline_pkg.artifacts.transfer import read_encodings
from pipeline_pkg.core.hardware import find_device, use_threads
from pipeline_pkg.core.settings import Heads
from pipeline_pkg.transfer.adaptation import adapt
from pipeline_pkg.transfer.committee import Committee
from pipeline_pkg.transfer.statistics.ratings import with_ratings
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
    concreteness: Path | None = None,
    captions: bool | None = None,
    device: str = "cpu",
    threads: int = 1,
) -> None:
    """With `captions` unset, a text is taken for captions if most of it has image ids."""
    use_threads(1)
    committee = Committee.load(networks).to(find_device(device))
    chosen = sample(token_counts(tokens))
    rows = list(compress(TOKENS.rows(tokens, "image_id", "words", "tokens"), chosen))
    sentences, tables = [row["tokens"] for row in rows], read_tables(statistics)
    if captions is None:
        captions = 2 * sum(bool(row["image_id"]) for row in rows) > len(rows)
    if captions and concreteness:
        rated = compress(CONCRETENESS.rows(concreteness, "concreteness"), chosen)
        tables = with_ratings(tables, sentences, list(map(_by_token, rows, rated)))
    vectors = [own.copy() for own in compress(read_encodings(encodings), chosen)]
    found = adapt(committee, tables, sentences, vectors, encoder, heads, rounds, threads, captions)
    found.save(reader)
    log.info("%s", found.adaptation)


def _by_token(row: Row, rated: Row) -> list[float]:
    known = dict(zip(row["words"], rated["concreteness"], strict=True))
    return [known.get(token, 0.0) for token in row["tokens"]]
