"""Users' own image features, as a NumPy matrix."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc.vectors import Matrix


def read_features(path: Path, image_ids: Sequence[str]) -> dict[str, Matrix]:
    """Read a row for each image, or for each caption. `image_ids` has each caption's image."""
    try:
        matrix = np.lib.format.open_memmap(path, mode="r")
    except (OSError, ValueError, EOFError) as error:
        raise InputError(f"{path} is not a matrix of numbers. Save it with numpy.save.") from error
    if matrix.ndim != 2 or matrix.dtype.kind not in "fiu" or not np.isfinite(matrix).all():
        raise InputError(f"{path} must have two axes and only finite numbers. Correct it.")
    images = [image for image in dict.fromkeys(image_ids) if image]
    if len(matrix) not in (len(images), len(image_ids)) or not images:
        raise InputError(
            f"{path} has {len(matrix)} rows, for {len(image_ids)} captions of {len(images)} images."
            " Give each caption an image id, and each image a row, in order of first appearance."
        )
    owners = images if len(matrix) == len(images) else image_ids
    rows = np.asarray(matrix, np.float32)
    return {image: row for image, row in zip(owners, rows, strict=True) if image}
