"""The tokens of a batch as the cues see them: head first, with traits settled by context."""

import numpy as np

from pipeline_pkg.grammar.priors.statistics import Array, Statistics, Traits, ramp


def previous(values: Array) -> Array:
    """Give each token the value of the token before it, and the first token 0."""
    return np.concatenate([np.zeros_like(values[:, :1]), values[:, :-1]], 1)


def following(values: Array) -> Array:
    return previous(values[:, ::-1])[:, ::-1]


def of_head(values: Array) -> Array:
    """Lay [batch, n] values along a dependent's head axis."""
    return values[:, :, None, None, None]


def of_first(values: Array) -> Array:
    return values[:, None, :, None, None]


def of_last(values: Array) -> Array:
    return values[:, None, None, :, None]


class Reading:
    """The degrees are [batch, n], from 0 to 1."""

    def __init__(self, ids: Array, ratings: Array, statistics: Statistics) -> None:
        self.ids, self.head_initial = ids, statistics.head_initial
        self.word = word = Traits._make(
            trait[ids].astype(np.float32) for trait in statistics.traits
        )
        self.concreteness = np.where(ratings > 0, ratings, word.concreteness).astype(np.float32)
        self.after_noun = ramp(previous(self.concreteness), 0.5, 0.7)

        self.auxiliary = word.auxiliary * following(word.participle)
        lone_finite, helped = word.finite * (1 - self.auxiliary), previous(self.auxiliary)
        # The verb of a clause, which has a subject before it
        self.predicate = np.minimum(1, lone_finite + helped)
        self.main_predicate = lone_finite * self.after_noun + previous(
            self.auxiliary * self.after_noun
        )
        # Straight after a determiner, a participle modifies a noun.
        placed = np.maximum(helped, ramp(previous(self.concreteness), 0.35, 0.55))
        self.verb = np.maximum(word.participle, word.finite) * (1 - self.auxiliary) * placed
        self.linker = np.maximum(
            word.linker * (1 - self.auxiliary) * (1 - word.conjunction), self.verb
        )
        self.preposition = self.linker * (1 - self.verb)

        # Positions that broadcast over a dependent's axes: [head, first, last, valence]
        positions = np.arange(ids.shape[1])
        self.head, self.first, self.last, self.valence = np.ix_(*[positions] * 3, np.arange(2))
        # [head, dependent word]
        self.rightward = positions[:, None] < positions
