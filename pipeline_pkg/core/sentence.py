"""A sentence as it was given, and with all that the priors know of it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline_pkg.core.settings import MAX_TOKENS


class Utterance(NamedTuple):
    number: int  # its line or, in CoNLL-U, its place among the sentences
    tokens: Sequence[str]
    text: str = ""  # what the tokens were cut from
    # From CoNLL-U. The rows include multiword tokens and empty nodes.
    comments: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()


class RewardedSpan(NamedTuple):
    """The words from `start` up to, and not including, `end`."""

    start: int
    end: int
    head: int
    predicate: bool  # False for a span between two arguments


class SharedPhrase(NamedTuple):
    """Words that another caption of the same image has too."""

    start: int
    end: int
    score: float


class Cues(NamedTuple):
    """What the learnt cues make of a sentence. The axes run over its words, without punctuation."""

    arcs: NDArray[np.float16]  # [dependent, head]: log probability, with the root on the diagonal
    spans: NDArray[np.float16]  # [first, last]: log odds
    tags: NDArray[np.uint8]  # [word]: a place in TAGS
    relations: NDArray[np.uint8]  # [dependent, head]: a place in RELATIONS
    marks: NDArray[np.float16]  # [mark of punctuation, head]: log probability
    gaps: NDArray[np.uint8]  # [mark]: how many words come before it


class Sentence(NamedTuple):
    words: Sequence[str]
    concreteness: Sequence[float]  # 0 for a word without a rating
    rewarded: Sequence[RewardedSpan] = ()
    image_id: str = ""
    tokens: Sequence[str] | None = None  # the words with their punctuation
    cues: Cues | None = None
    shared: Sequence[SharedPhrase] = ()

    def is_readable(self) -> bool:
        """Say whether the learnt cues take it."""
        return bool(self.words) and len(self.tokens or self.words) <= MAX_TOKENS
