"""Stage 3: each image's situation, from precomputed frames or the labels of its photograph."""

import logging
from collections import Counter
from pathlib import Path

from pipeline_pkg.artifacts.grounding import SITUATIONS
from pipeline_pkg.artifacts.images import LABELS
from pipeline_pkg.artifacts.text import TOKENS
from pipeline_pkg.core.frames import Frame
from pipeline_pkg.formats.grounding.frames import read_frames
from pipeline_pkg.formats.grounding.photographs import image_key

log = logging.getLogger(__name__)


def run(
    tokens: Path, situations: Path, frames: Path | None = None, labels: Path | None = None
) -> None:
    """Where an image has both, its precomputed frame wins."""
    captions = Counter(row["image_id"] for row in TOKENS.rows(tokens, "image_id"))
    table = read_frames(frames) if frames else {}
    # The frames may name an image by its number where the captions name its file.
    unclaimed = [image for image in table if image not in captions]
    uses = Counter(map(image_key, unclaimed))
    by_key = {image_key(image): table[image] for image in unclaimed if uses[image_key(image)] == 1}
    found = {i: frame for i in captions if (frame := table.get(i) or by_key.get(image_key(i)))}
    if table and not found:
        log.warning("No image id in %s belongs to a caption. Write ids alike in both.", frames)
    for row in LABELS.rows(labels) if labels else ():
        if row["image_id"] in captions:
            roles = [(item["role"], item["noun"]) for item in row["roles"]]
            found.setdefault(row["image_id"], Frame(row["verb"], roles))
    SITUATIONS.write(
        situations, ({"image_id": image} | frame._asdict() for image, frame in found.items())
    )
    framed = sum(captions[image] for image in found)
    log.info("%d frames; %d of %d captions have one", len(found), framed, captions.total())
