"""Where a parser is right and wrong, and how sure a difference between two is."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from pipeline_pkg.base.settings import Predicts
from pipeline_pkg.doc import ROOT, Sentence
from pipeline_pkg.evaluate.protocols import Protocol, Tally, scored_spans

RESAMPLES = 2000
# [..., image, 2]: what is right, and what it is out of
Tallies = NDArray[np.float64]


def breakdown(
    gold: Sequence[Sentence], parses: Sequence[Sentence], protocol: Protocol, predicts: Predicts
) -> Iterator[tuple[str, str, float, int]]:
    """Yield a measure, a group, its percentage and what that is out of, for scored sentences."""
    hits: dict[tuple[str, str], list[bool]] = defaultdict(list)
    roots: Counter[str] = Counter()
    for sentence, parse in zip(gold, parses, strict=True):
        if protocol.scores("constituents", predicts):
            found, counted = scored_spans(parse), scored_spans(sentence)
            for start, end, label, _ in set(sentence.constituents):
                if (start, end) in counted:
                    hits["recall", label].append((start, end) in found)
        if sentence.has("head") and protocol.scores("dependencies", predicts):
            shortest = (len(sentence.tokens) - 1) // 5 * 5 + 1
            right = [a == b for a, b in zip(sentence.heads, parse.heads, strict=True)]
            hits["length", f"{max(shortest, 2)}-{shortest + 4}"] += right
            for relation, is_right in zip(sentence.relations, right, strict=True):
                hits["relation", relation].append(is_right)
            roots[sentence.tags[parse.heads.index(ROOT)]] += 1
    yield from ((*key, 100 * sum(found) / len(found), len(found)) for key, found in hits.items())
    yield from (("root", tag, 100 * n / roots.total(), roots.total()) for tag, n in roots.items())


def by_image(tallies: Sequence[Tally], images: Sequence[int], measure: str) -> Tallies:
    totals = np.zeros((max(images) + 1, 2))
    np.add.at(totals, images, [tally.get(measure, (0, 0)) for tally in tallies])
    return totals


def paired_interval(system: Tallies, control: Tallies) -> tuple[float, float, float]:
    """Return the difference in points and its 95% bootstrap interval, from [seed, image, 2].

    Both seeds and images are resampled: captions of one image are alike, and seeds differ widely.
    """
    seeds, images, _ = system.shape
    random = np.random.default_rng(0)

    def difference(weights: np.ndarray) -> NDArray[np.float64]:
        sums = weights @ np.stack([system, control])
        scores = 100 * sums[..., 0] / np.maximum(sums[..., 1], 1)
        return scores[0] - scores[1]

    draws = [
        difference(np.bincount(random.integers(images, size=images), minlength=images))[
            random.integers(seeds, size=seeds)
        ].mean()
        for _ in range(RESAMPLES)
    ]
    low, high = np.percentile(draws, [2.5, 97.5])
    return float(difference(np.ones(images)).mean()), float(low), float(high)
