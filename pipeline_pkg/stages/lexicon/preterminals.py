"""Stage 6: a model's starting word embeddings, and a k-means centroid for each preterminal."""

import logging
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin

from pipeline_pkg.artifacts.lexicon import PRETERMINALS, VECTORS, read_counts, read_vocabulary
from pipeline_pkg.core.vectors import COMMON_WORDS, Matrix, project

log = logging.getLogger(__name__)

# Long enough that a preterminal prefers its cluster's words from the first step.
EMBEDDING_LENGTH = 3.0


def run(
    vocabulary: Path,
    vectors: Path,
    embeddings: Path,
    preterminals: Path,
    dimensions: int,
    size: int,
) -> None:
    words, counts = read_vocabulary(vocabulary).words, read_counts(vocabulary)
    matrix = EMBEDDING_LENGTH * project(VECTORS.matrix(vectors, "vector"), counts, dimensions)
    centroids = _cluster(matrix, counts, size)
    owners = pairwise_distances_argmin(matrix, centroids)
    examples = [[words[i] for i in np.flatnonzero(owners == t)[:10]] for t in range(size)]
    VECTORS.write(embeddings, ({"word": w, "vector": matrix[i]} for i, w in enumerate(words)))
    PRETERMINALS.write(
        preterminals, ({"centroid": centroids[t], "words": examples[t]} for t in range(size))
    )
    for index, members in enumerate(examples):
        log.info("T%d starts at: %s", index, " ".join(members))


def _cluster(vectors: Matrix, counts: NDArray[np.float64], size: int) -> Matrix:
    """Return k-means centroids. They repeat when there are fewer distinct vectors than `size`."""
    common, weights = vectors[:COMMON_WORDS], np.sqrt(counts[:COMMON_WORDS] + 1)
    means = KMeans(min(size, len(np.unique(common, axis=0))), n_init=4, random_state=0)
    centroids = means.fit(common, sample_weight=weights).cluster_centers_
    return np.resize(centroids, (size, vectors.shape[1]))
