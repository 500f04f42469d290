"""Stage 3: encode the inventory's prompts."""

import logging
from pathlib import Path

from pipeline_pkg.artifacts.images import PROMPTS
from pipeline_pkg.core.hardware import find_device, use_threads
from pipeline_pkg.formats.grounding.inventory import read_inventory_files
from pipeline_pkg.vision.encoder import Encoder
from pipeline_pkg.vision.labeller import prompts_of
from pipeline_pkg.vision.prompts import embed_prompts

log = logging.getLogger(__name__)


def run(inventory: list[Path], model: str, prompts: Path, device: str, threads: int = 1) -> None:
    use_threads(threads)
    texts = prompts_of(read_inventory_files(inventory))
    PROMPTS.write(prompts, embed_prompts(Encoder(model, find_device(device)), texts))
    log.info("%d prompts, encoded with %s", len(texts), model)
