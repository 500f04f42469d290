"""Concreteness without norms: the images that go with a concrete word look alike.

The idea is from Hessel et al. (2018). A mean cosine takes the place of their nearest neighbours,
which makes it linear in time.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from pipeline_pkg.core.vectors import Matrix

MIN_IMAGES = 5
# From a word's rank among the tokens to its rating. About two tokens in five are function words.
_RANKS, _RATINGS = (0, 0.4, 0.65, 1), (0.25, 0.4, 0.85, 1)


def estimate_concreteness(
    captions: Iterable[tuple[str, Sequence[str]]], rows: Mapping[str, int], vectors: Matrix
) -> dict[str, float]:
    """Rate the lemmas of (image id, lemmas) pairs. `rows` says where each image's vector is."""
    tokens: Counter[str] = Counter()
    images = defaultdict(set)
    for image, lemmas in captions:
        if image in rows:
            tokens.update(lemmas)
            for lemma in lemmas:
                images[lemma].add(rows[image])
    common = [lemma for lemma in tokens if len(images[lemma]) >= MIN_IMAGES]
    if not common:
        return {}
    centred = vectors - vectors.mean(0)
    centred /= np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-12)
    common.sort(key=lambda lemma: mean_cosine(centred[sorted(images[lemma])]))
    counts = np.array([tokens[lemma] for lemma in common])
    ranks = (counts.cumsum() - counts / 2) / counts.sum()
    return dict(zip(common, np.interp(ranks, _RANKS, _RATINGS).tolist(), strict=True))


def mean_cosine(vectors: Matrix) -> float:
    """Return the mean over all pairs of distinct unit vectors."""
    count = len(vectors)
    return float((np.square(vectors.sum(0)).sum() - count) / (count * (count - 1)))
