"""Make a source treebank's views, and encode the start of each."""

import logging
from pathlib import Path
from random import Random

from pipeline_pkg.core.hardware import find_device, use_threads
from pipeline_pkg.transfer.encoder import TextEncoder
from pipeline_pkg.transfer.sources.trees import up_to, words_of
from pipeline_pkg.transfer.sources.views import read_source, versions, write_views

log = logging.getLogger(__name__)


def run(
    name: str,
    treebank: list[Path],
    views: Path,
    encoder: str | None,
    tokens: int,
    device: str = "cpu",
    threads: int = 1,
) -> None:
    """`tokens` of the plain view are encoded, and fewer of the others."""
    use_threads(1)
    made = versions(read_source(treebank), Random(name))
    model = TextEncoder(encoder, find_device(device)) if encoder else None
    write_views(
        views,
        (
            (
                view,
                trees,
                model.encode(words_of(up_to(trees, share * tokens)), threads) if model else [],
            )
            for view, trees, share in made
        ),
    )
    log.info("Encoder: %s", encoder)
