"""Stage 8: parse a split with one model and one decoder."""

import logging
from collections.abc import Iterator
from pathlib import Path

from pipeline_pkg.artifacts.corpus import Corpus, sentences_of
from pipeline_pkg.artifacts.parquet import GROUP_ROWS, Row
from pipeline_pkg.artifacts.parses import PARSES
from pipeline_pkg.core.hardware import find_device, use_threads
from pipeline_pkg.core.settings import Decoder
from pipeline_pkg.models.storage import load_parser

log = logging.getLogger(__name__)


def run(
    model: Path,
    corpus: list[Path],
    parses: Path,
    decoder: Decoder,
    priors: bool,
    device: str = "cpu",
    threads: int = 1,
) -> None:
    use_threads(1, charts=threads)
    parser, split = load_parser(model, find_device(device)), Corpus(corpus)
    fallbacks = []

    def rows() -> Iterator[Row]:
        for group in split.groups:
            sentences = sentences_of(split.read([group]))
            for index, found in enumerate(parser.parse(sentences, decoder, priors)):
                fallbacks.append(found.is_fallback())
                yield vars(found) | {
                    "sentence": group * GROUP_ROWS + index,
                    "words": sentences[index].words,
                }

    PARSES.write(parses, rows())
    log.info("Parsed %d sentences", len(fallbacks))
    if any(fallbacks):
        log.warning("%d sentences of over %s got a flat parse.", sum(fallbacks), parser.limit)
