"""How much of the vote each view gets, judged from the text alone."""

from collections.abc import Sequence

import numpy as np

from pipeline_pkg.transfer.committee import BOTH, CAPTIONS, ENCODER, STATISTICS
from pipeline_pkg.transfer.passage import Passage, Voice, Vote, tokens_of
from pipeline_pkg.transfer.statistics.text import Array


def view_weights(
    familiarity: float | None, captions: bool, agreement: float = 1
) -> dict[str, float]:
    """`familiarity` is None without the encoder. `agreement` is between it and the statistics."""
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
    # Statistics that mostly contradict an encoder which knows the language have misread it.
    doubt = float(
        np.interp(familiarity, [0.67, 0.75], [0, 1]) * np.interp(agreement, [0.34, 0.4], [1, 0])
    )
    return {
        STATISTICS: (0.8 - 0.65 * trust) * (1 - doubt),
        BOTH: (0.2 + 0.3 * trust) * (1 - doubt),
        ENCODER: 0.35 * trust * (1 - doubt) + doubt,
    }


def agreement(passage: Passage, one: Sequence[Voice], other: Sequence[Voice]) -> float:
    """Return the share of heads that two votes agree on, or of tags if that is less."""
    return float((_choices(passage, one) == _choices(passage, other)).mean(0).min())


def _choices(passage: Passage, voices: Sequence[Voice]) -> Array:
    found = np.zeros((passage.lengths.sum(), 2), int)

    def read(batch: Array, vote: Vote) -> None:
        best = [scores.argmax(-1).cpu().numpy() for scores in (vote.arcs[:, 0], vote.tags)]
        found[tokens_of(passage.lengths, batch)] = np.stack(best, -1)

    passage.vote(voices, read)
    return found
