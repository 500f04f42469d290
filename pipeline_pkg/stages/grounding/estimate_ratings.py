"""Stage 2 without norms: estimate concreteness from the training captions and their images."""

import logging
from pathlib import Path

from pipeline_pkg.artifacts.grounding import write_concreteness
from pipeline_pkg.artifacts.images import read_image_vectors
from pipeline_pkg.artifacts.text import TOKENS
from pipeline_pkg.grounding.estimation import MIN_IMAGES, estimate_concreteness

log = logging.getLogger(__name__)


def run(tokens: Path, images: Path, ratings: Path) -> None:
    rows, vectors = read_image_vectors(images)
    captions = (
        (row["image_id"], row["lemmas"]) for row in TOKENS.rows(tokens, "image_id", "lemmas")
    )
    table = estimate_concreteness(captions, rows, vectors)
    write_concreteness(ratings, table)
    log.info("Estimated the concreteness of %d lemmas, from %d images", len(table), len(rows))
    if not table:
        log.warning("No word goes with %d images, so no concreteness is estimated.", MIN_IMAGES)
