"""Self-training of phrases: lean further to the side that the corpus already branches to.

The networks are drawn towards their sources' habits. Where they find a corpus more one-sided than
those, it is usually more so still.
"""

from collections.abc import Sequence

import numpy as np

from pipeline_pkg.doc.universal import TAGS
from pipeline_pkg.parser.dataset import Dataset
from pipeline_pkg.parser.ensemble import Vote, Voter, vote
from pipeline_pkg.parser.statistics.text import Array

# The log ratio of phrases that end a sentence to those that open one, in the median source treebank
_USUAL = 1.5
_GAIN, _MOST = 2, 2


def branching(voters: Sequence[Voter], dataset: Dataset, threads: int = 1) -> float:
    """Return log odds that are positive for a corpus that branches to the right."""
    counts = np.zeros((len(dataset.lengths), 2))

    def read(batch: Array, scores: Vote) -> None:
        are_words = scores("tags").argmax(-1).cpu().numpy() != TAGS.index("PUNCT")
        for index, spans, kept in zip(
            batch, scores("spans").sigmoid().cpu(), are_words, strict=True
        ):
            words = spans.numpy()[np.ix_(kept, kept)]
            counts[index] = words[1:-1, -1:].sum(), words[:1, 1:-1].sum()

    vote(voters, dataset, read, threads)
    # A text too small to tell stays near the usual ratio.
    closing, opening = counts.sum(0) + 10 * np.exp([_USUAL, 0])
    return float(np.clip(_GAIN * (np.log(closing / opening) - _USUAL), -_MOST, _MOST))


def leaning(spans: Array, odds: float) -> Array:
    """Lower the [first, last] scores at the edge that the corpus branches away from."""
    lowered = spans.copy()
    lowered[:1, 1:-1] -= max(odds, 0)
    lowered[1:-1, -1:] -= max(-odds, 0)
    return lowered
