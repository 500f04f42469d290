"""The part of a corpus that is counted and self-trained on."""

import numpy as np

from pipeline_pkg.core.settings import MAX_TOKENS, SAMPLE_TOKENS
from pipeline_pkg.transfer.statistics.text import Array

# With less, the statistics are too thin. docs/results.md has the curve.
ENOUGH_TOKENS = 10_000


def sample(lengths: Array, most: int = SAMPLE_TOKENS) -> Array:
    """Mark the sentences to count: all that the cues read, or as many as fit, evenly spread."""
    usable = (lengths > 0) & (lengths <= MAX_TOKENS)
    share = min(1, most / max(lengths[usable].sum(), 1))
    return usable & (np.diff(np.ceil(usable.cumsum() * share), prepend=0) > 0)


def to_read(lengths: Array, whole: bool) -> Array:
    """Mark the sentences that get cues. Of captions that are only trained on, some are enough."""
    return lengths <= MAX_TOKENS if whole else sample(lengths)
