"""Stage 2 without norms: estimate concreteness from the training captions and their images."""

import logging
from pathlib import Path

from pipeline_pkg.data.artifacts import RATINGS, TOKENS
from pipeline_pkg.data.images import read_image_vectors
from pipeline_pkg.grounding.estimation import MIN_IMAGES, estimate_concreteness

log = logging.getLogger(__name__)


def run(tokens: Path, images: Path, ratings: Path) -> None:
    ids, vectors = read_image_vectors(images)
    captions = (
        (row["image_id"], row["lemmas"]) for row in TOKENS.rows(tokens, "image_id", "lemmas")
    )
    table = estimate_concreteness(captions, {image: row for row, image in enumerate(ids)}, vectors)
    RATINGS.write(ratings, ({"word": word, "concreteness": table[word]} for word in sorted(table)))
    log.info("Estimated the concreteness of %d lemmas, from %d images", len(table), len(ids))
    if not table:
        log.warning("No word goes with %d images, so no concreteness is estimated.", MIN_IMAGES)
