"""How sure a difference between two systems is, by the paired bootstrap."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2000
# [..., unit, measure, 2]: what is right, and what it is out of. A unit is a sentence or an image.
Tallies = NDArray[np.float64]


class Difference(NamedTuple):
    difference: float  # in points
    low: float  # of the 95% interval
    high: float
    p: float  # two-sided


def by_unit(
    tallies: Sequence[Mapping[Any, tuple[float, float]]],
    units: Sequence[int],
    measures: Sequence[Hashable],
) -> Tallies:
    totals = np.zeros((max(units) + 1, len(measures), 2))
    places = {measure: place for place, measure in enumerate(measures)}
    for unit, tally in zip(units, tallies, strict=True):
        for measure in tally.keys() & places.keys():
            totals[unit, places[measure]] += tally[measure]
    return totals


def differences(system: Tallies, control: Tallies) -> list[Difference]:
    """Return one for each measure, from [seed, unit, measure, 2].

    Both seeds and units are resampled: captions of one image are alike, and seeds differ widely.
    The p-value is the share of resamples that stray from the difference by at least its size.
    """
    seeds, units, measures, _ = system.shape
    both, random = (
        np.stack([system, control]).reshape(2, seeds, units, -1),
        np.random.default_rng(0),
    )

    def by_seed(weights: NDArray[Any]) -> NDArray[np.float64]:
        sums = (weights.astype(float) @ both).reshape(2, seeds, measures, 2)
        scores = 100 * sums[..., 0] / np.maximum(sums[..., 1], 1)
        return scores[0] - scores[1]

    def draw() -> NDArray[np.float64]:
        weights = np.bincount(random.integers(units, size=units), minlength=units)
        return by_seed(weights)[random.integers(seeds, size=seeds)].mean(0)

    found, draws = by_seed(np.ones(units)).mean(0), np.array([draw() for _ in range(RESAMPLES)])
    low, high = np.percentile(draws, [2.5, 97.5], axis=0)
    strays = (abs(draws - found) >= abs(found) - 1e-9).sum(0)
    # A few units cannot say more than that many tosses of a coin, however alike their resamples.
    least = 0.5 ** ((system != control).any((0, 3)).sum(0) - 1.0)
    p = np.maximum((strays + 1) / (RESAMPLES + 1), least).clip(max=1)
    return list(map(Difference._make, np.stack([found, low, high, p], 1).tolist()))
