"""Finding translations that belong to other sentences, as when a file has slipped by a line."""

from collections.abc import Sequence
from functools import cache
from random import Random

import numpy as np
from numpy.typing import NDArray

from pipeline_pkg.alignment.affinity import Words, WordScores, count_pieces

# Sentences are judged in runs of about this many. Fewer than half as many cannot be.
_RUN = 60
# A run beats chance if either is passed: the correlation of lengths, and the gain in Dice
_CORRELATION, _GAIN = 0.4, 1.8
# Neighbours in a story or a paradigm are alike, so a slip of a few lines may still beat chance.
_SLIPS = (-3, -2, -1, 1, 2, 3)


def mismatched(pairs: Sequence[tuple[Words, Words]]) -> NDArray[np.bool_]:
    """Mark each run of pairs that fits no better than a shuffled one, or worse than a shifted."""
    size = len(pairs)
    found = np.zeros(size, bool)
    if size < _RUN // 2:
        return found
    lengths = np.log([[len("".join(words)) + 1 for words in pair] for pair in pairs])
    # Which translation each sentence gets, as they are, after each slip, and shuffled
    orders: dict[int | None, NDArray[np.int_]] = {n: np.roll(range(size), n) for n in (0, *_SLIPS)}
    orders[None] = np.array(Random(0).sample(range(size), size))

    @cache
    def fits(slip: int | None) -> NDArray[np.float64]:
        return _fits([(pairs[at][0], pairs[other][1]) for at, other in enumerate(orders[slip])])

    for run in np.array_split(np.arange(size), max(size // _RUN, 1)):
        alike = {n: _correlation(lengths[run, 0], lengths[orders[n][run], 1]) for n in (0, *_SLIPS)}
        rivals: dict[int | None, float] = {None: _GAIN} if alike[0] < _CORRELATION else {}
        if slip := max(alike, key=alike.__getitem__):
            rivals[slip] = 1
        found[run] = any(fits(0)[run].sum() <= n * fits(r)[run].sum() for r, n in rivals.items())
    return found


def _correlation(first: NDArray[np.float64], second: NDArray[np.float64]) -> float:
    """Sentences that are all of one length give nothing to doubt."""
    return float(np.corrcoef(first, second)[0, 1]) if min(first.std(), second.std()) > 0.05 else 1


def _fits(pairs: Sequence[tuple[Words, Words]]) -> NDArray[np.float64]:
    scores = WordScores(count_pieces(pairs))
    return np.array([scores(*pair).max(1).mean() for pair in pairs])
