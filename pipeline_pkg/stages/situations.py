"""Stage 3: each image's situation, from precomputed frames."""

import logging
from pathlib import Path

from pipeline_pkg.data.artifacts import SITUATIONS, TOKENS
from pipeline_pkg.readers.frames import read_frames

log = logging.getLogger(__name__)


def run(tokens: Path, situations: Path, frames: Path | None = None) -> None:
    table = read_frames(frames) if frames else {}
    framed = [row["image_id"] in table for row in TOKENS.rows(tokens, "image_id")]
    SITUATIONS.write(
        situations, ({"image_id": image} | frame._asdict() for image, frame in table.items())
    )
    log.info("%d frames; %d of %d captions have one", len(table), sum(framed), len(framed))
    if table and not any(framed):
        log.warning("No image id in %s belongs to a caption. Write ids alike in both.", frames)
