"""Finding translations that belong to other sentences, as when a file has slipped by a line."""

from collections.abc import Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray

from pipeline_pkg.alignment.affinity import Words, WordScores, count_pieces

# Sentences are judged in runs of about this many. Fewer than half as many cannot be.
_RUN = 60
# A run is in order if either is passed: the correlation of lengths, and the gain in Dice
_CORRELATION, _GAIN = 0.4, 1.8


def mismatched(pairs: Sequence[tuple[Words, Words]]) -> NDArray[np.bool_]:
    """Mark the pairs of each run that fits together no better than a shuffled one would."""
    found = np.zeros(len(pairs), bool)
    if len(pairs) < _RUN // 2:
        return found
    lengths = np.log([[len("".join(words)) + 1 for words in pair] for pair in pairs])
    runs = np.array_split(np.arange(len(pairs)), max(len(pairs) // _RUN, 1))
    doubtful = [run for run in runs if _correlation(*lengths[run].T) < _CORRELATION]
    if doubtful:
        texts, translations = zip(*pairs, strict=True)
        shuffled = list(zip(texts, Random(0).sample(translations, len(pairs)), strict=True))
        real, control = _fits(pairs), _fits(shuffled)
        for run in doubtful:
            found[run] = real[run].sum() <= _GAIN * control[run].sum()
    return found


def _correlation(first: NDArray[np.float64], second: NDArray[np.float64]) -> float:
    """Sentences that are all of one length give nothing to doubt."""
    return float(np.corrcoef(first, second)[0, 1]) if min(first.std(), second.std()) > 0.05 else 1


def _fits(pairs: Sequence[tuple[Words, Words]]) -> NDArray[np.float64]:
    scores = WordScores(count_pieces(pairs))
    return np.array([scores(*pair).max(1).mean() for pair in pairs])
