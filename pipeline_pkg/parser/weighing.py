"""How much of the vote each view gets, judged from the text alone."""

from collections.abc import Sequence

import numpy as np

from pipeline_pkg.parser.dataset import Dataset, tokens_of
from pipeline_pkg.parser.ensemble import (
    BLENDED,
    BOTH,
    CAPTIONS,
    ENCODER,
    STATISTICS,
    Vote,
    Voter,
    vote,
)
from pipeline_pkg.parser.statistics.text import Array

# The familiarities between which the encoder comes to know a language well
FLUENT_FROM, FLUENT = 0.67, 0.75


def view_weights(
    familiarity: float | None, captions: bool, agreement: float = 1
) -> dict[str, float]:
    """Share the vote. `agreement` is between the statistics and the encoder, if there is one."""
    if familiarity is None:
        return {STATISTICS: 0.3, CAPTIONS: 0.7} if captions else {STATISTICS: 1}
    trust = float(np.interp(familiarity, [0.2, 0.5], [0, 1]))
    if captions:
        return {
            STATISTICS: 0.3 * (1 - trust),
            CAPTIONS: 0.7 - 0.6 * trust,
            BOTH: 0.1 * trust,
            ENCODER: 0.8 * trust,
        }
    # Then one blended view is as good as the whole vote, in a third of the time. But statistics
    # that mostly contradict such an encoder have misread the language.
    fluency = float(np.interp(familiarity, [FLUENT_FROM, FLUENT], [0, 1]))
    doubt = float(np.interp(agreement, [0.34, 0.4], [1, 0]))
    return {
        STATISTICS: (0.65 - 0.5 * trust) * (1 - fluency),
        BOTH: (0.35 + 0.15 * trust) * (1 - fluency),
        ENCODER: 0.35 * trust * (1 - fluency) + doubt * fluency,
    } | ({BLENDED: (1 - doubt) * fluency} if fluency else {})


def agreement(
    one: Sequence[Voter], other: Sequence[Voter], dataset: Dataset, threads: int = 1
) -> float:
    """Return the share of heads that two votes agree on, or of tags if that is less."""
    first, second = (_choices(voters, dataset, threads) for voters in (one, other))
    return float((first == second).mean(0).min())


def _choices(voters: Sequence[Voter], dataset: Dataset, threads: int) -> Array:
    found = np.zeros((dataset.lengths.sum(), 2), int)

    def read(batch: Array, scores: Vote) -> None:
        best = [part.argmax(-1).cpu().numpy() for part in (scores("heads", 0), scores("tags"))]
        found[tokens_of(dataset.lengths, batch)] = np.stack(best, -1)

    vote(voters, dataset, read, threads)
    return found
