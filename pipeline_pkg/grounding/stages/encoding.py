"""The stages that run the image encoder."""

import logging
from pathlib import Path

from pipeline_pkg.base.hardware import find_device, use_threads
from pipeline_pkg.grounding.vision.encoder import Encoder, embed_photographs
from pipeline_pkg.grounding.vision.labeller import prompts_of
from pipeline_pkg.grounding.vision.prompts import embed_prompts
from pipeline_pkg.io.grounding.inventory import read_inventory_files
from pipeline_pkg.io.grounding.photographs import list_photographs, shards_of
from pipeline_pkg.store.images import IMAGE_SHARD, PROMPTS

log = logging.getLogger(__name__)


def embed(
    folder: Path,
    shard: str,
    size: int,
    model: str | Path,
    vectors: Path,
    device: str = "cpu",
    threads: int = 1,
    held: str = "",
) -> None:
    """Encode one shard of the photographs. `held` is their digest, so a change reruns it."""
    use_threads(threads)
    files = shards_of(list_photographs(folder), size).get(shard, [])
    encoder = Encoder(str(model), find_device(device))
    IMAGE_SHARD.write(vectors, embed_photographs(encoder, folder, files))
    log.info("%d photographs, encoded with %s", len(files), model)


def embed_inventory(
    inventory: list[Path], model: str | Path, prompts: Path, device: str = "cpu", threads: int = 1
) -> None:
    """Encode the inventory's prompts."""
    use_threads(threads)
    texts = prompts_of(read_inventory_files(inventory))
    PROMPTS.write(prompts, embed_prompts(Encoder(str(model), find_device(device)), texts))
    log.info("%d prompts, encoded with %s", len(texts), model)
