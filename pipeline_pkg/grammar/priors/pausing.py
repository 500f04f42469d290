"""The words of a batch as the model of pauses sees them."""

from typing import NamedTuple

from pipeline_pkg.grammar.priors.statistics import Array


class Pausing(NamedTuple):
    """Arrays are [batch, n] for words, and [batch, n + 1] for the gaps around them."""

    # The log of how much likelier than chance a pause is before a word, given the words from it on
    opens: Array
    closes: Array  # and after a word, given those up to it
    function: Array  # how far a word is a function word, from 0 to 1
    is_pause: Array
    cohesion: Array  # the pointwise mutual information of the two sides of a gap
    head_initial: bool = True  # False if the words are in the reverse of the text's order

    def mirrored(self) -> "Pausing":
        parts = self.closes, self.opens, self.function, self.is_pause, self.cohesion
        return Pausing._make([*(part[:, ::-1] for part in parts), not self.head_initial])
