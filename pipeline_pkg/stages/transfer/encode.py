"""Run the encoder over one shard of a split."""

import logging
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from tqdm import tqdm

from pipeline_pkg.artifacts.parquet import Row
from pipeline_pkg.artifacts.text import read_tokens, token_counts
from pipeline_pkg.artifacts.transfer import ENCODED_ROWS, ENCODINGS
from pipeline_pkg.core.hardware import find_device, use_threads
from pipeline_pkg.core.settings import MAX_TOKENS
from pipeline_pkg.transfer.committee import Committee

log = logging.getLogger(__name__)


def run(
    tokens: Path,
    networks: Path,
    encodings: Path,
    encoder: str,
    shard: int,
    shards: int,
    device: str = "cpu",
    threads: int = 1,
) -> None:
    """A shard has every `shards`th sentence. One that the cues cannot read gets no vectors."""
    use_threads(1)
    model = Committee.load(networks).encoder(encoder, find_device(device))
    total = token_counts(tokens)[shard::shards].sum()
    lines = islice(enumerate(read_tokens(tokens)), shard, None, shards)

    def rows() -> Iterator[Row]:
        with tqdm(total=total, desc="Encoding", unit=" tokens", mininterval=2) as bar:
            while chunk := dict(islice(lines, 2 * ENCODED_ROWS)):
                kept = [line if len(line) <= MAX_TOKENS else [] for line in chunk.values()]
                for index, vectors in zip(chunk, model.encode(kept, threads), strict=True):
                    yield {"sentence": index, "vectors": vectors.ravel()}
                bar.update(sum(map(len, chunk.values())))

    ENCODINGS.write(encodings, rows(), ENCODED_ROWS)
    log.info("%d tokens, encoded with %s", total, encoder)
