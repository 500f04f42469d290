"""Stage 8: parse a split with one model and one decoder."""

import logging
from collections.abc import Iterator
from pathlib import Path

from pipeline_pkg.artifacts.corpus import Corpus, sentences_of
from pipeline_pkg.artifacts.parquet import Row
from pipeline_pkg.artifacts.parses import PARSES
from pipeline_pkg.core.hardware import find_device, use_threads
from pipeline_pkg.core.settings import Decoder
from pipeline_pkg.models.storage import load_parser

log = logging.getLogger(__name__)

# As Python objects, parses are large.
_GROUP_ROWS = 2000


def run(
    model: Path,
    corpus: list[Path],
    parses: Path,
    decoder: Decoder,
    priors: bool,
    device: str = "cpu",
    threads: int = 1,
    corrected: bool = False,
) -> None:
    """`corrected` says that the corpus's cues have learnt from examples."""
    use_threads(1, charts=threads)
    parser, split = load_parser(model, find_device(device)), Corpus(corpus)
    parser.is_corrected |= corrected
    fallbacks: list[bool] = []

    def rows() -> Iterator[Row]:
        for group in split.groups:
            sentences = sentences_of(split.read([group]))
            for own, found in zip(sentences, parser.parse(sentences, decoder, priors), strict=True):
                yield vars(found) | {"sentence": len(fallbacks), "words": own.words}
                fallbacks.append(found.is_fallback())

    PARSES.write(parses, rows(), _GROUP_ROWS)
    log.info("Parsed %d sentences", len(fallbacks))
    if any(fallbacks):
        log.warning("Sentences of over %s, with a flat parse: %d", parser.limit, sum(fallbacks))
