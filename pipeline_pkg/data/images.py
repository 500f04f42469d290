"""The artifacts that describe images, and how an id is matched to a file's name."""

import re
from pathlib import Path, PurePosixPath

import numpy as np
import pyarrow as pa

from pipeline_pkg.data.parquet import Artifact
from pipeline_pkg.data.vectors import Matrix

SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".bmp", ".gif", ".tif", ".tiff"}
STAND_IN = "frames as a stand-in"

_TEXT, _FLOAT, _VECTOR = pa.string(), pa.float64(), pa.list_(pa.float32())
_COCO_NUMBER = re.compile(r"(?:coco_[a-z]+\d{4}_)?0*(\d+)")

CAPTIONS = Artifact("captions", 1, {"image_id": _TEXT, "caption": _TEXT})
IMAGE_SHARD = Artifact("image_shard", 1, {"file": _TEXT, "vector": _VECTOR, "problem": _TEXT})
IMAGES = Artifact(
    "images", 1, {"image_id": _TEXT, "file": _TEXT, "source": _TEXT, "vector": _VECTOR}
)
SKIPPED = Artifact("skipped", 1, {"image_id": _TEXT, "file": _TEXT, "problem": _TEXT})
PROMPTS = Artifact("prompts", 1, {"prompt": _TEXT, "rarity": _FLOAT, "vector": _VECTOR})
LABELS = Artifact(
    "labels",
    1,
    {
        "image_id": _TEXT,
        "verb": _TEXT,
        "confidence": _FLOAT,
        "roles": pa.list_(pa.struct({"role": _TEXT, "noun": _TEXT, "confidence": _FLOAT})),
        "labelled_by": _TEXT,
    },
)


def image_key(name: str) -> str:
    """Return what an image's names share: 139, 000000000139.JPG and val/139.png all give 139."""
    path = PurePosixPath(name.replace("\\", "/").casefold())
    stem = path.stem if path.suffix in SUFFIXES else path.name
    number = _COCO_NUMBER.fullmatch(stem)
    return number[1] if number else stem


def read_image_vectors(path: Path) -> tuple[list[str], Matrix]:
    table = IMAGES.table(path)
    vectors = np.stack(table["vector"].to_numpy()) if len(table) else np.zeros((0, 1), np.float32)
    return table["image_id"].to_pylist(), vectors
