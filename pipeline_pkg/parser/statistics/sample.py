"""The part of a corpus that is counted and self-trained on."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline_pkg.base.settings import MAX_TOKENS, SAMPLE_TOKENS

# With less, the statistics are too thin.
ENOUGH_TOKENS = 10_000


def sample(lengths: NDArray[Any], most: int = SAMPLE_TOKENS) -> NDArray[Any]:
    """Mark the sentences to count: all that the parser reads, or as many as fit, evenly spread."""
    usable = (lengths > 0) & (lengths <= MAX_TOKENS)
    share = min(1, most / max(lengths[usable].sum(), 1))
    return usable & (np.diff(np.ceil(usable.cumsum() * share), prepend=0) > 0)


def to_read(lengths: NDArray[Any], whole: bool) -> NDArray[Any]:
    """Mark the sentences that get scores. Of captions that are only trained on, some are enough."""
    return lengths <= MAX_TOKENS if whole else sample(lengths)
