"""Word vectors as matrices."""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]

# Rare words have noisy vectors, so axes, clusters and neighbours come from this many common ones.
COMMON_WORDS = 3000


def project(vectors: Matrix, counts: NDArray[np.float64], dimensions: int) -> Matrix:
    """Centre the vectors, keep their principal axes, and bring them to length 1."""
    weights = np.sqrt(counts + 1)
    centred = vectors - np.average(vectors, axis=0, weights=weights)
    sample = (centred * np.sqrt(weights)[:, None])[:COMMON_WORDS]
    axes = np.linalg.svd(sample, full_matrices=False)[2][:dimensions]
    projected = np.pad(centred @ axes.T, [(0, 0), (0, dimensions - len(axes))])
    lengths = np.linalg.norm(projected, axis=1, keepdims=True)
    return (projected / np.maximum(lengths, 1e-12)).astype(np.float32)
