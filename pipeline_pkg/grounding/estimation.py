"""Concreteness without norms, from (image id, lemmas) pairs."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy.sparse import coo_array

from pipeline_pkg.doc.vectors import Matrix

Captions = Iterable[tuple[str, Sequence[str]]]

MIN_IMAGES = 5
# From a word's rank among the tokens to its rating. About two tokens in five are function words.
_RANKS, _RATINGS = (0, 0.4, 0.65, 1), (0.25, 0.4, 0.85, 1)


def from_images(captions: Captions, rows: Mapping[str, int], vectors: Matrix) -> dict[str, float]:
    """Rate a word by how alike its images look. `rows` says where each one's vector is.

    The idea is from Hessel et al. (2018). A mean cosine takes the place of their nearest
    neighbours, which makes it linear in time.
    """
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
    return _rated({lemma: mean_cosine(centred[sorted(images[lemma])]) for lemma in common}, tokens)


def mean_cosine(vectors: Matrix) -> float:
    """Return the mean over all pairs of distinct unit vectors."""
    count = len(vectors)
    return float((np.square(vectors.sum(0)).sum() - count) / (count * (count - 1)))


def from_siblings(captions: Captions) -> dict[str, float]:
    """Rate a word by how often the other captions of an image repeat it."""
    return _rated(*agreement(captions))


def agreement(captions: Captions) -> tuple[dict[str, float], Counter[str]]:
    """Return Fleiss's kappa for each lemma, with an image's captions as its raters, and its uses.

    A lone caption, or one without an image, tells nothing.
    """
    images: dict[str, int] = {}
    lemmas: dict[str, int] = {}
    owners, rows, columns = array("i"), array("i"), array("i")
    for image, caption in captions:
        if image:
            owners.append(images.setdefault(image, len(images)))
            distinct = [lemmas.setdefault(lemma, len(lemmas)) for lemma in dict.fromkeys(caption)]
            columns.extend(distinct)
            rows.extend([owners[-1]] * len(distinct))
    sizes = np.bincount(owners, minlength=len(images))
    # How many of each image's captions use each lemma
    uses = coo_array((np.ones(len(rows), np.int32), (rows, columns)), (len(images), len(lemmas)))
    uses.sum_duplicates()
    kept = sizes[uses.row] > 1
    lemma, using, others = uses.col[kept], uses.data[kept].astype(float), sizes[uses.row[kept]] - 1
    seen = np.bincount(lemma, using, len(lemmas))
    repeated = np.bincount(lemma, using * (using - 1) / others, len(lemmas))
    chance = seen / max(sizes[sizes > 1].sum(), 1)
    kappas = (repeated / np.maximum(seen, 1) - chance) / np.maximum(1 - chance, 1e-12)
    is_common = np.bincount(lemma, minlength=len(lemmas)) >= MIN_IMAGES
    return (
        {name: float(kappas[index]) for name, index in lemmas.items() if is_common[index]},
        Counter(dict(zip(lemmas, map(int, seen), strict=True))),
    )


def _rated(scores: Mapping[str, float], uses: Mapping[str, int]) -> dict[str, float]:
    ordered = sorted(scores, key=scores.__getitem__)
    counts = np.array([uses[lemma] for lemma in ordered])
    ranks = (counts.cumsum() - counts / 2) / counts.sum()
    return dict(zip(ordered, np.interp(ranks, _RANKS, _RATINGS).tolist(), strict=True))
