"""The cues that a word and a word of its translation belong together."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline_pkg.alignment.dice import Dice, count_dice
from pipeline_pkg.doc.words import fold

# Dice, and then likeness in spelling and in the encoder's vectors, of the word and of its gloss
CUES = ("dice", "spelling", "vector", "gloss_spelling", "gloss_vector")
FIRST_GLOSS_CUE = 3
# A word of a rich morphology seldom comes twice, but its pieces do.
_PIECE_SIZES, _STEM_SIZE = (3, 4, 5, 7), 5
_LEAST_DICE, _LONGEST = 0.04, 40
Words = Sequence[str]


def count_pieces(pairs: Iterable[tuple[Words, Words]]) -> Dice:
    """Score words' pieces with their translations' stems. A repeated sentence counts once."""
    distinct = {tuple(words): translation for words, translation in pairs}
    return count_dice(
        (
            ((piece for word in words for piece in _pieces(word)), map(stem, translation))
            for words, translation in distinct.items()
        ),
        beyond_chance=True,
        least=_LEAST_DICE,
    )


class WordScores:
    """Dice scores of whole words, each of which takes those of its best piece."""

    def __init__(self, dice: Dice) -> None:
        self._by_piece: dict[str, dict[str, float]] = defaultdict(dict)
        for (piece, label), score in dice.items():
            self._by_piece[piece][label] = score

    def __call__(self, words: Words, translation: Words) -> NDArray[np.float32]:
        stems = list(map(stem, translation))
        found = np.zeros((len(words), len(stems)), np.float32)
        for row, word in zip(found, words, strict=True):
            known = filter(None, map(self._by_piece.get, _pieces(word)))
            if scores := [[by_stem.get(key, 0) for key in stems] for by_stem in known]:
                row[:] = np.max(scores, 0)
        return found


def spelt_alike(phrases: Words, translation: Words) -> NDArray[np.float32]:
    """Return the share of letter pairs in common, with the likest word of each phrase."""
    others = list(map(_bigrams, translation))
    found = np.zeros((len(phrases), len(others)), np.float32)
    for row, phrase in zip(found, phrases, strict=True):
        for one in map(_bigrams, phrase.split()):
            np.maximum(row, [2 * len(one & b) / (len(one) + len(b)) for b in others], out=row)
    return found


def cosines(first: NDArray[Any], second: NDArray[Any]) -> NDArray[np.float32]:
    left, right = (
        rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6)
        for rows in (first.astype(np.float32), second.astype(np.float32))
    )
    return left @ right.T


@lru_cache(2**16)
def stem(word: str) -> str:
    return _unaccented(word)[:_STEM_SIZE]


@lru_cache(2**16)
def _pieces(word: str) -> tuple[str, ...]:
    marked = f"^{fold(word)[:_LONGEST]}$"
    inner = (marked[at : at + n] for n in _PIECE_SIZES for at in range(len(marked) - n + 1))
    return tuple(dict.fromkeys([marked, *inner]))


@lru_cache(2**16)
def _bigrams(word: str) -> frozenset[str]:
    marked = f"^{_unaccented(word)[:_LONGEST]}$"
    return frozenset(marked[at : at + 2] for at in range(len(marked) - 1))


def _unaccented(word: str) -> str:
    letters = unicodedata.normalize("NFD", fold(word))
    return unicodedata.normalize("NFC", "".join(c for c in letters if not unicodedata.combining(c)))
