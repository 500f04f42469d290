"""The stages that group words by their vectors, before any training."""

import logging
from array import array
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin

from pipeline_pkg.doc.vectors import COMMON_WORDS, Matrix, project
from pipeline_pkg.grammar.priors.estimation import estimate, is_head_initial
from pipeline_pkg.store.corpus import Corpus
from pipeline_pkg.store.lexicon import PRETERMINALS, VECTORS, read_counts, read_vocabulary
from pipeline_pkg.store.text import read_language

log = logging.getLogger(__name__)

# Long enough that a preterminal prefers its cluster's words from the first step.
EMBEDDING_LENGTH = 3.0
DIMENSIONS = 96
# About half of the words of English captions are English stop words.
_LEAST_STOP_SHARE = 0.2


def cluster(
    vocabulary: Path,
    vectors: Path,
    embeddings: Path,
    preterminals: Path,
    dimensions: int,
    size: int,
) -> None:
    """A model's starting word embeddings, and a k-means centroid for each preterminal."""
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


def estimate_traits(
    corpus: list[Path],
    vocabulary: Path,
    vectors: Path,
    statistics: Path,
    direction: str,
    language: Path | None = None,
    code: str = "en",
) -> None:
    """Count what the cues need, and estimate the head direction. `corpus` may have concreteness."""
    known, counts = read_vocabulary(vocabulary), read_counts(vocabulary)
    ids, lengths, ratings = array("q"), array("q"), array("f")
    edges, stop_words, is_stop = [], 0, cache(read_language(language).is_stop)
    for sentence in (sentence for sentence in Corpus(corpus) if sentence.words):
        ids.extend(known.encode(sentence.words))
        lengths.append(len(sentence.words))
        edges.append((sentence.words[0], sentence.words[-1]))
        ratings.extend(sentence.concreteness or [0] * len(sentence.words))
        stop_words += sum(map(is_stop, sentence.words))
    text = np.asarray(ids), np.asarray(lengths)
    if code != "en" or stop_words < _LEAST_STOP_SHARE * len(ids):
        log.warning(
            "The cues of groundgram were written for English captions. For any other language, "
            "--experiments transfer is much more accurate. It downloads an encoder."
        )

    matrix = project(VECTORS.matrix(vectors, "vector"), counts, DIMENSIONS)
    found = estimate(*text, np.asarray(ratings), matrix, is_head_initial(edges, direction))
    found.write(statistics, known.words)
    for name, degrees in found.traits._asdict().items():
        examples = [known.words[index] for index in np.flatnonzero(degrees > 0.8)[:15]]
        log.info("Commonest words with a high degree of %s: %s", name, " ".join(examples))
