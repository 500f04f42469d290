"""Stage 3: encode one shard of the photographs."""

import logging
from pathlib import Path

from pipeline_pkg.artifacts.images import IMAGE_SHARD
from pipeline_pkg.core.hardware import find_device, use_threads
from pipeline_pkg.formats.grounding.photographs import list_photographs, shards_of
from pipeline_pkg.vision.encoder import Encoder, embed_photographs

log = logging.getLogger(__name__)


def run(
    folder: str, shard: str, size: int, model: str, vectors: Path, device: str, threads: int = 1
) -> None:
    use_threads(threads)
    files = shards_of(list_photographs(Path(folder)), size).get(shard, [])
    encoder = Encoder(model, find_device(device))
    IMAGE_SHARD.write(vectors, embed_photographs(encoder, Path(folder), files))
    log.info("%d photographs, encoded with %s", len(files), model)
