"""How a user's examples divide words, where that is not as the tokeniser's rules do."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple


class Gap(IntEnum):
    """What the place between two signs is."""

    AS_RULED = 0
    INSIDE_WORD = 1
    BETWEEN_WORDS = 2  # of one multiword token
    BETWEEN_TOKENS = 3


class Division(NamedTuple):
    # By the digest of a cue, what it adds to the score of each kind of `Gap`
    weights: Mapping[int, Sequence[float]] = {}
    # The words that a part of a token stands for, where it does not spell them
    respellings: Mapping[str, Sequence[str]] = {}
