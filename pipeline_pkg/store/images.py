"""Photographs as vectors and labels."""

from pathlib import Path

import numpy as np

from pipeline_pkg.doc.vectors import Matrix
from pipeline_pkg.store.parquet import FLOAT, TEXT, VECTOR, Artifact, records

STAND_IN = "frames as a stand-in"

IMAGE_SHARD = Artifact("image_shard", 1, file=TEXT, vector=VECTOR, problem=TEXT)
IMAGES = Artifact("images", 1, image_id=TEXT, file=TEXT, source=TEXT, vector=VECTOR)
SKIPPED = Artifact("skipped", 1, image_id=TEXT, file=TEXT, problem=TEXT)
PROMPTS = Artifact("prompts", 1, prompt=TEXT, rarity=FLOAT, vector=VECTOR)
LABELS = Artifact(
    "labels",
    1,
    image_id=TEXT,
    verb=TEXT,
    confidence=FLOAT,
    roles=records(role=TEXT, noun=TEXT, confidence=FLOAT),
    labelled_by=TEXT,
)


def read_image_vectors(path: Path) -> tuple[dict[str, int], Matrix]:
    """Return each image's row, and the rows."""
    rows = {row["image_id"]: index for index, row in enumerate(IMAGES.rows(path, "image_id"))}
    return rows, IMAGES.matrix(path, "vector") if rows else np.zeros((0, 1), np.float32)
