"""Image vectors without photographs: a user's features, or each frame as a stand-in."""

import logging
import zlib
from functools import cache
from pathlib import Path

import numpy as np

from pipeline_pkg.artifacts.grounding import read_situations
from pipeline_pkg.artifacts.images import IMAGES, STAND_IN
from pipeline_pkg.core.vectors import Matrix
from pipeline_pkg.formats.corpora.captions import read_entries
from pipeline_pkg.formats.corpora.rows import Names
from pipeline_pkg.formats.grounding.features import read_features

log = logging.getLogger(__name__)

DIMENSIONS = 256


def run(
    images: Path,
    columns: Names | None = None,
    captions: Path | None = None,
    features: Path | None = None,
    situations: Path | None = None,
) -> None:
    source, vectors = STAND_IN, {}
    if captions and features:
        ids = [entry.caption.image_id for entry in read_entries(captions, columns)]
        source, vectors = features.name, read_features(features, ids)
    elif situations:
        for image, frame in read_situations(situations).items():
            vectors[image] = np.sum([_direction(label) for label in frame.labels()], axis=0)
    rows = ({"image_id": i, "source": source, "vector": vector} for i, vector in vectors.items())
    IMAGES.write(images, rows)
    log.info("%d image vectors, from %s", len(vectors), source)


@cache
def _direction(label: str) -> Matrix:
    """Random directions are nearly orthogonal, so their sum stands for a set of labels."""
    random = np.random.default_rng(zlib.crc32(label.encode()))
    return random.standard_normal(DIMENSIONS, np.float32) / DIMENSIONS**0.5
