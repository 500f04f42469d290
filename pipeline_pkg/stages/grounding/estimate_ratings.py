"""Stage 2 without norms: estimate concreteness from the training captions and their images."""

import logging
from pathlib import Path

from pipeline_pkg.artifacts.grounding import write_concreteness
from pipeline_pkg.artifacts.images import read_image_vectors
from pipeline_pkg.artifacts.text import TOKENS
from pipeline_pkg.grounding.estimation import MIN_IMAGES, from_images, from_siblings

log = logging.getLogger(__name__)


def run(tokens: Path, ratings: Path, images: Path | None = None) -> None:
    """Without the images' vectors, their ids alone are used."""
    captions = (
        (row["image_id"], row["lemmas"]) for row in TOKENS.rows(tokens, "image_id", "lemmas")
    )
    if images:
        table, evidence = from_images(captions, *read_image_vectors(images)), "images"
    else:
        table, evidence = from_siblings(captions), "images that have several captions"
    write_concreteness(ratings, table)
    log.info("Estimated the concreteness of %d lemmas, from %s", len(table), evidence)
    if not table:
        log.warning(
            "No word goes with %d %s, so no concreteness is estimated. If you have norms, give "
            "--ratings.",
            *(MIN_IMAGES, evidence),
        )
