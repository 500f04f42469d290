"""What a term reads, and what it returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from pipeline_pkg.doc.sentence import Scores, Sentence
from pipeline_pkg.grammar.priors.pausing import Pausing
from pipeline_pkg.grammar.priors.reading import Reading
from pipeline_pkg.grammar.priors.statistics import Array, Statistics

if TYPE_CHECKING:
    from torch import Tensor

    from pipeline_pkg.store.outside import OutsideScores


@dataclass
class Evidence:
    """A batch of sentences of one length."""

    sentences: Sequence[Sentence]
    ids: Array  # [batch, n]
    statistics: Statistics | None = None
    teacher: Sequence["Tensor"] = ()  # root, span and arc marginals, on the model's device
    outside: "OutsideScores | None" = None
    pausing: Pausing | None = None

    @cached_property
    def concreteness(self) -> Array:
        return np.array([sentence.concreteness for sentence in self.sentences])

    @property
    def scores(self) -> list[Scores]:
        return [sentence.scores for sentence in self.sentences if sentence.scores]

    @cached_property
    def reading(self) -> Reading:
        if self.statistics is None:
            raise ValueError("A cue was used without corpus statistics.")
        order = slice(None, None, 1 if self.statistics.head_initial else -1)
        return Reading(self.ids[:, order], self.concreteness[:, order], self.statistics)


class Parts(NamedTuple):
    """A term's scores before weighting. Each broadcasts to the same field of `Potentials`."""

    root: "Array | Tensor | None" = None  # [batch, head]
    span: "Array | Tensor | None" = None  # [batch, first, last, head]
    arc: "Array | Tensor | None" = None  # [batch, head, dependent word]
    dependent: Array | None = None  # [batch, head, first, last, valence]


class Term(NamedTuple):
    score: Callable[[Any], Parts]
    # A cue takes this view of the `Evidence`, and is mirrored for a head-final language.
    view: Literal["reading", "pausing"] | None = None
    # Whether it scores spans alone, so that it can be placed at the root.
    placeable: bool = False
