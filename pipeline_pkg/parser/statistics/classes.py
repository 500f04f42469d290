"""Vectors and classes for words and endings, from the words that stand beside them."""

import warnings
from collections.abc import Iterable, Sequence

import numpy as np
from sklearn.cluster import KMeans
from sklearn.utils.extmath import randomized_svd

from pipeline_pkg.parser.statistics.tables import BACKOFF, CLASSES, VECTOR_SIZE
from pipeline_pkg.parser.statistics.text import SPELLINGS, Array, Text, numbered, ranks, totals

# Neighbours are told apart as this many common words and, past those, by this many endings.
_WORDS, _ENDINGS = 200, 100
# Axes and classes come from the commonest words alone.
_FITTED = 2500


def vectors_and_classes(
    text: Text, groups: dict[str, Array], sizes: Iterable[int] = CLASSES.values()
) -> dict[str, Array]:
    """For each grouping of BACKOFF, return rows of a vector and then a class of each size."""
    counts = np.bincount(text.ids)
    profiles, common = _profiles(text, groups, counts), np.argsort(ranks(counts))[:_FITTED]
    weights = np.sqrt(counts)
    centre = (weights / weights.sum()).astype(np.float32) @ profiles["word"]
    axes = randomized_svd(profiles["word"][common] - centre, VECTOR_SIZE, n_iter=3, random_state=0)[
        2
    ]
    axes = np.pad(axes, [(0, VECTOR_SIZE - len(axes)), (0, 0)])
    vectors = {name: _unit((rows - centre) @ axes.T) for name, rows in profiles.items()}
    # A tiny corpus has fewer distinct words than classes, which leaves some empty.
    with warnings.catch_warnings(action="ignore"):
        clusterings = [
            KMeans(min(size, len(common)), n_init=1, max_iter=20, random_state=0).fit(
                vectors["word"][common], sample_weight=weights[common]
            )
            for size in sizes
        ]
    return {
        name: np.column_stack([rows, *(clustering.predict(rows) for clustering in clusterings)])
        for name, rows in vectors.items()
    }


def classes_of(sentences: Sequence[Sequence[str]], sizes: Iterable[int]) -> Array:
    """Return each token's class as [size, token]."""
    text = Text(sentences)
    groups = {name: numbered(map(SPELLINGS[name], text.words))[0] for name in BACKOFF}
    return vectors_and_classes(text, groups, sizes)["word"][:, VECTOR_SIZE:].astype(int)[text.ids].T


def _profiles(text: Text, groups: dict[str, Array], counts: Array) -> dict[str, Array]:
    """Return each group's neighbours, smoothed towards those of its shorter ending."""
    rank, endings, size = ranks(counts), groups["suffix2"], _WORDS + _ENDINGS + 1
    by_ending = ranks(np.bincount(endings, counts * (rank >= _WORDS))).clip(max=_ENDINGS - 1)
    context = np.where(rank < _WORDS, rank, _WORDS + by_ending[endings])[text.ids]
    seen = np.zeros((len(counts), 2 * size), np.float32)
    for side, offset in enumerate((-1, 1)):
        np.add.at(seen, (text.ids, side * size + text.near(context, offset, size - 1)), 1)
    damped = seen / np.sqrt(counts, dtype=np.float32)[:, None]
    shares: dict[str, Array] = {}
    for shorter, name in zip([None, *BACKOFF], BACKOFF, strict=False):
        rows = seen if name == "word" else totals(groups[name], damped)
        if shorter:
            parents = np.zeros(len(rows), int)
            parents[groups[name]] = groups[shorter]
            rows = rows + 3.5 * shares[shorter][parents]
        shares[name] = rows / rows.sum(1, keepdims=True)
    rarity = (seen.sum(0) / seen.sum() + 1e-3) ** -0.25
    return {name: _unit(np.sqrt(rows) * rarity) for name, rows in shares.items()}


def _unit(rows: Array) -> Array:
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)
