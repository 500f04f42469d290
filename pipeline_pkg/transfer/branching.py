"""Self-training of phrases: lean further to the side that the corpus already branches to.

The networks are drawn towards their sources' habits. Where they find a corpus more one-sided than
those, it is usually more so still.
"""

from collections.abc import Sequence

import numpy as np

from pipeline_pkg.core.universal import TAGS
from pipeline_pkg.transfer.passage import Passage, Voice, Vote
from pipeline_pkg.transfer.statistics.text import Array

# The log ratio of phrases that end a sentence to those that open one, in the median source treebank
_USUAL = 1.5
_GAIN, _MOST = 2, 2


def branching(passage: Passage, voices: Sequence[Voice]) -> float:
    """Return log odds that are positive for a corpus that branches to the right."""
    counts = np.zeros((len(passage.lengths), 2))

    def read(batch: Array, vote: Vote) -> None:
        are_words = vote.tags.argmax(-1).cpu().numpy() != TAGS.index("PUNCT")
        for index, spans, kept in zip(batch, vote.spans.sigmoid().cpu(), are_words, strict=True):
            own = spans.numpy()[np.ix_(kept, kept)]
            counts[index] = own[1:-1, -1:].sum(), own[:1, 1:-1].sum()

    passage.vote(voices, read)
    # A text too small to tell stays near the usual ratio.
    closing, opening = counts.sum(0) + 10 * np.exp([_USUAL, 0])
    return float(np.clip(_GAIN * (np.log(closing / opening) - _USUAL), -_MOST, _MOST))


def leaning(spans: Array, odds: float) -> Array:
    """Lower the [first, last] scores at the edge that the corpus branches away from."""
    lowered = spans.copy()
    lowered[:1, 1:-1] -= max(odds, 0)
    lowered[1:-1, -1:] -= max(-odds, 0)
    return lowered
