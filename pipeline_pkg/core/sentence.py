"""A sentence with all that the priors know of it."""

from collections.abc import Sequence
from typing import NamedTuple


class RewardedSpan(NamedTuple):
    """The words from `start` up to, and not including, `end`."""

    start: int
    end: int
    head: int
    predicate: bool  # False for a span between two arguments


class Sentence(NamedTuple):
    words: Sequence[str]
    concreteness: Sequence[float]  # 0 for a word without a rating
    rewarded: Sequence[RewardedSpan] = ()
    image_id: str = ""
