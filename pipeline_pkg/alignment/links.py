"""Soft links between a sentence's tokens and the words of its translation."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline_pkg.doc import TAGS, Sentence, is_punctuation

Matrix = NDArray[np.float32]

# What each cue adds to a link's log odds. The weights were fitted so that the tags and arcs that
# pass along the links are likeliest to be the gold ones of the source treebanks.
_DICE, _BEST_DICE, _SPELLING, _VECTOR, _VECTOR_SQUARED = 7.8, 1.7, 2.0, 6.5, 5.4
_GLOSSED, _GLOSS_SPELLING, _GLOSS_VECTOR, _GLOSS_TAG = -2.4, 1.1, 4.2, 7.7
_DISTANCE, _LENGTH, _TREE_NEIGHBOUR, _NEXT_NEIGHBOUR = -3.4, -2.0, 2.1, 0.7
# Chosen on dev: for the tags that self-training has pooled, and the usual agreement of two tags
_POOLED_TAG, _USUAL_AGREEMENT = 4.0, 0.3
_ROUNDS = 4


def soft_links(sentence: Sentence, pooled_tags: Matrix | None = None) -> Matrix | None:
    """Return [token, word] probabilities, nearly one to one. A token may stay unlinked."""
    evidence = sentence.evidence
    if not (evidence and evidence.translation) or evidence.affinities is None:
        return None
    forms, (words, _, labels, arcs) = sentence.forms, evidence.translation
    tags = labels[:, : len(TAGS)].astype(np.float32).T
    dice, spelling, vector, gloss_spelling, gloss_vector = np.moveaxis(
        evidence.affinities.astype(np.float32), -1, 0
    )
    odds = (
        _DICE * dice
        + _BEST_DICE * dice / (dice.max(1, keepdims=True) + 0.05)
        + _SPELLING * spelling**2
        + (_VECTOR + _VECTOR_SQUARED * np.maximum(vector, 0)) * vector
        + _DISTANCE * abs(_places(forms)[:, None] - _places(words))
        + _LENGTH * abs(_lengths(forms)[:, None] - _lengths(words))
    )
    if evidence.glossed:
        agreement = evidence.glossed.labels[:, : len(TAGS)].astype(np.float32) @ tags
        by_gloss = _GLOSS_SPELLING * gloss_spelling**2 + _GLOSS_VECTOR * gloss_vector
        odds += np.array([[bool(g)] for g in evidence.glosses]) * (
            _GLOSSED + by_gloss + _GLOSS_TAG * agreement
        )
    if pooled_tags is not None and pooled_tags.any():
        odds += _POOLED_TAG * (pooled_tags @ tags - _USUAL_AGREEMENT)
    is_alike = np.equal.outer(*(list(map(is_punctuation, row)) for row in (forms, words)))
    strengths = np.exp(np.minimum(odds, 15)) * is_alike
    # Tokens that stand together tend to translate words that do, or that depend on each other.
    links, tree = np.zeros((len(forms) + 2, len(words) + 2), np.float32), arcs.astype(np.float32)
    links[1:-1, 1:-1] = _one_to_one(strengths)
    np.fill_diagonal(tree, 0)
    support = _TREE_NEIGHBOUR * (links[:-2, 1:-1] + links[2:, 1:-1]) @ (tree + tree.T)
    return _one_to_one(
        strengths * np.exp(support + _NEXT_NEIGHBOUR * (links[:-2, :-2] + links[2:, 2:]))
    )


def _one_to_one(strengths: Matrix) -> Matrix:
    """Scale rows and columns in turn, as Sinkhorn does. No link at all has the strength 1."""
    columns: NDArray[Any] = np.ones(strengths.shape[1], np.float32)
    for _ in range(_ROUNDS):
        rows = 1 / (1 + (strengths * columns).sum(1, keepdims=True))
        columns = 1 / (1 + 1.2 * (rows * strengths).sum(0))
    scaled = strengths * columns
    return scaled / (1 + scaled.sum(1, keepdims=True))


def _places(words: Sequence[str]) -> Matrix:
    return (np.arange(len(words), dtype=np.float32) + 0.5) / len(words)


def _lengths(words: Sequence[str]) -> Matrix:
    logs = np.log(np.array([len(word) or 1 for word in words], np.float32))
    return logs - logs.mean()
