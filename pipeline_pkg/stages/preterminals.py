"""Stage 6: a model's starting word embeddings, and a k-means centroid for each preterminal."""

import logging
from pathlib import Path

import numpy as np

from pipeline_pkg.data.artifacts import PRETERMINALS, VECTORS
from pipeline_pkg.data.vectors import cluster, nearest, project, read_counts, read_matrix
from pipeline_pkg.data.words import Vocabulary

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
    words, counts = Vocabulary.read(vocabulary).words, read_counts(vocabulary)
    matrix = EMBEDDING_LENGTH * project(read_matrix(VECTORS, vectors, "vector"), counts, dimensions)
    centroids = cluster(matrix, counts, size)
    owners = nearest(matrix, centroids)
    examples = [[words[i] for i in np.flatnonzero(owners == t)[:10]] for t in range(size)]
    VECTORS.write(embeddings, ({"word": w, "vector": matrix[i]} for i, w in enumerate(words)))
    PRETERMINALS.write(
        preterminals, ({"centroid": centroids[t], "words": examples[t]} for t in range(size))
    )
    for index, members in enumerate(examples):
        log.info("T%d starts at: %s", index, " ".join(members))
