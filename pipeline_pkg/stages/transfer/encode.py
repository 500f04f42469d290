"""Run the encoder over one shard of a split."""

import logging
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from pipeline_pkg.artifacts.parquet import Row
from pipeline_pkg.artifacts.text import read_tokens, token_counts
from pipeline_pkg.artifacts.transfer import ENCODED_ROWS, ENCODINGS
from pipeline_pkg.core.hardware import find_device, use_threads
from pipeline_pkg.core.progress import Progress
from pipeline_pkg.transfer.committee import Committee
from pipeline_pkg.transfer.statistics.sample import to_read

log = logging.getLogger(__name__)


def run(
    tokens: Path,
    networks: Path,
    encodings: Path,
    encoder: str,
    shard: int,
    shards: int,
    whole: bool = True,
    device: str = "cpu",
    threads: int = 1,
) -> None:
    """A shard has every `shards`th sentence. One that the cues will not read gets no vectors."""
    use_threads(1)
    model = Committee.load(networks).encoder(encoder, find_device(device))
    lengths = token_counts(tokens)
    is_read = to_read(lengths, whole)
    total = (lengths * is_read)[shard::shards].sum()
    lines = islice(enumerate(read_tokens(tokens)), shard, None, shards)
    # A chunk has enough sentences to read for the encoder to batch like with like.
    size = 2 * ENCODED_ROWS * max(len(is_read) // max(is_read.sum(), 1), 1)

    def rows() -> Iterator[Row]:
        with Progress(total=total, desc="Encoding", unit=" tokens", mininterval=2) as bar:
            while chunk := dict(islice(lines, size)):
                kept = [line if is_read[index] else [] for index, line in chunk.items()]
                for index, vectors in zip(chunk, model.encode(kept, threads), strict=True):
                    yield {"sentence": index, "vectors": vectors.ravel()}
                bar.update(sum(map(len, kept)))

    ENCODINGS.write(encodings, rows(), ENCODED_ROWS)
    log.info("%d tokens, encoded with %s", total, encoder)
