"""The stage that runs the pretrained encoder over a text."""

import logging
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from pipeline_pkg.base.hardware import find_device, use_threads
from pipeline_pkg.base.progress import Progress
from pipeline_pkg.base.streaming import parts
from pipeline_pkg.parser.ensemble import Ensemble
from pipeline_pkg.parser.memo import RememberingEncoder
from pipeline_pkg.parser.statistics.sample import to_read
from pipeline_pkg.store.corpus import Corpus
from pipeline_pkg.store.parquet import Row
from pipeline_pkg.store.sentences import lengths_in
from pipeline_pkg.store.transfer import ENCODED_ROWS, ENCODINGS

log = logging.getLogger(__name__)

# Enough at a time for sentences of like lengths to fill batches
_ENCODED_TOKENS = 25_000


def encode(
    tokens: Path,
    networks: Path,
    encodings: Path,
    encoder: str | Path,
    shard: int,
    shards: int,
    precision: str = "auto",
    whole: bool = True,
    memo: Path | None = None,
    device: str = "cpu",
    threads: int = 1,
) -> None:
    """Run the encoder over every `shards`th sentence. One that will not be read gets no vectors."""
    use_threads(1)
    ensemble = Ensemble.load(networks)
    model = RememberingEncoder(str(encoder), find_device(device), precision, memo)
    model.checked(ensemble.probe, ensemble.description.encoder)
    lengths = lengths_in(tokens)
    is_read = to_read(lengths, whole)
    total = (lengths * is_read)[shard::shards].sum()
    lines = (
        (s.number, s.forms * bool(flag)) for s, flag in zip(Corpus([tokens]), is_read, strict=True)
    )

    def rows() -> Iterator[Row]:
        with Progress(total=total, desc="Encoding", unit=" tokens", mininterval=2) as bar:
            for part in parts(
                islice(lines, shard, None, shards), _ENCODED_TOKENS, lambda p: len(p[1])
            ):
                numbers, forms = zip(*part, strict=True)
                for number, vectors in zip(numbers, model.encode(forms, threads), strict=True):
                    yield {"sentence": number, "vectors": vectors.ravel()}
                bar.update(sum(map(len, forms)))

    ENCODINGS.write(encodings, rows(), ENCODED_ROWS)
    model.keep()
    log.info("%d tokens, encoded with %s", total, encoder)
