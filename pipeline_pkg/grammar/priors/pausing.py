"""The words of a batch as the model of pauses sees them, head first."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from pipeline_pkg.doc import Sentence
from pipeline_pkg.grammar.priors.statistics import Array, ramp

if TYPE_CHECKING:
    from pipeline_pkg.grammar.priors.pauses import Pauses

# A log ratio counts for no more than this.
_LEAST, _MOST = -4, 2
# The shares of the text from which a word starts to count as a function word, and does so wholly
_FUNCTION_SHARES = 4e-4, 3e-3


class Pausing:
    """Arrays are [batch, n] for words, and [batch, n + 1] for the gaps around them."""

    def __init__(self, sentences: Sequence[Sentence], model: "Pauses") -> None:
        ids = model.ids(sentences)
        at = np.flatnonzero(ids).reshape(len(sentences), -1)
        behind, ahead = model.sweeps(ids)
        expected, ahead = behind @ model.transition, ahead / (ahead @ model.shares)[:, None]
        chance = model.shares[0] / (1 - model.shares[0])
        # How much likelier than chance a pause is after a word, given the words up to it, and
        # before a word, given those from it on
        closes = expected[at, 0] / chance
        opens = ahead[at] @ model.transition[0] * (1 - model.shares[0])
        opens, closes = (np.log(ratio).clip(_LEAST, _MOST) for ratio in (opens, closes))
        is_pause = np.column_stack([ids[at - 1] == 0, np.ones(len(at), bool)])
        # The pointwise mutual information of the words on the two sides of a gap
        mutual = np.log((expected[at - 1] * ahead[at]).sum(-1) * (1 - model.shares[0]))
        cohesion = np.where(is_pause, -1, np.pad(mutual, [(0, 0), (0, 1)]))
        function = ramp(np.log(model.frequencies[ids[at]] + 1e-9), *np.log(_FUNCTION_SHARES))

        self.head_initial = model.head_initial
        order = slice(None, None, 1 if model.head_initial else -1)
        self.opens, self.closes = (side[:, order] for side in (opens, closes)[order])
        self.is_pause: Array = is_pause[:, order]
        self.cohesion: Array = cohesion[:, order]
        self.function: Array = function[:, order]
