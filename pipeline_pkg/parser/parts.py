"""The two kinds of part that a network is made of: features go in, and outputs come out."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

import numpy as np
from torch import Tensor, nn
from torch.nn.functional import nll_loss

from pipeline_pkg.base.plugins import class_in, modules_in
from pipeline_pkg.doc import Sentence
from pipeline_pkg.parser.statistics.text import Array

if TYPE_CHECKING:
    from pipeline_pkg.parser.dataset import Dataset

# In a target: what nobody has said
UNKNOWN = -1
# What a network is about to be trained for. The first four are kinds of pretraining.
Purpose = Literal["statistics", "encoder", "captions", "evidence", "corrected", "light"]
# The hidden size of a general network, and so the size of the states in an `Analysis`
HIDDEN = 96
ANALYSIS_SIZE = 4 * HIDDEN
# Drops a share of the units of [batch, token, unit], the same ones throughout a sentence
Dropout = Callable[[Tensor, float], Tensor]


class Feature(nn.Module):
    """Evidence about each token, and the layer that reads it. Only `extract` has to be defined."""

    # Whether it is hidden from a network that is asked to read the encoder alone
    is_statistic: ClassVar[bool] = True
    # How many numbers `pairs` gives
    pair_width: ClassVar[int] = 0

    def __init__(self, size: int, *sizes: int) -> None:
        """It starts at zero, so that a trained network can take it on."""
        super().__init__()
        self.linear: Any = nn.Linear(sizes[0], size, bias=False) if sizes else nn.Identity()
        for weight in self.parameters():
            nn.init.zeros_(weight)

    @staticmethod
    def extract(dataset: "Dataset") -> Array:
        """Return [token, number], for the sentences end to end. With no number, it is not read."""
        raise NotImplementedError

    @classmethod
    def sizes(cls, dataset: "Dataset", purpose: Purpose) -> list[int] | None:
        """Return what it is built from, or None if such a network does without it."""
        return [cls.extract(dataset).shape[1]]

    def forward(self, values: Tensor, drop: Dropout) -> Tensor | float:
        """Return its part of the [batch, token, size] input of the LSTMs."""
        return self.linear(values)

    def pairs(self, values: Tensor) -> Tensor:
        """Return [batch, token, token, pair_width], for the scorers of arcs and spans."""
        raise NotImplementedError


class States(NamedTuple):
    """What the outputs read."""

    tokens: Tensor  # [batch, token, size]
    pairs: dict[str, Tensor]  # by feature
    is_padding: Tensor  # [batch, token]


class Output(nn.Module):
    """Something that a network predicts: its scores, and their loss on what is known."""

    # Its share of the loss, and whether it differs between content heads and function heads
    weight: ClassVar[float] = 0.4
    has_conventions: ClassVar[bool] = False

    def __init__(self, size: int, pair_widths: Mapping[str, int], labels: Sequence[str]) -> None:
        super().__init__()

    @classmethod
    def labels_in(cls, examples: Sequence[Sentence]) -> list[str] | None:
        """Return what it is built from, or None if there is nothing for it to learn."""
        return []

    def target(self, sentence: Sentence) -> Array:
        """Read the answers off a sentence's columns, or off a teacher's scores if it has those."""
        raise NotImplementedError

    def loss(self, states: States, convention: int, target: Tensor, heads: Tensor) -> Tensor:
        """Return [batch, token]. `heads` are the right ones, or else the network's own choice."""
        raise NotImplementedError


class Tagger(Output):
    """An output that fills one column of each token. Only `column` has to be set."""

    column: ClassVar[str]

    def __init__(self, size: int, pair_widths: Mapping[str, int], labels: Sequence[str]) -> None:
        super().__init__(size, pair_widths, labels)
        self.labels, self.linear = labels, nn.Linear(size, len(labels))

    @classmethod
    def labels_in(cls, examples: Sequence[Sentence]) -> list[str] | None:
        cells = {getattr(token, cls.column) for example in examples for token in example.tokens}
        return sorted(cells - {None}) or None

    def forward(self, states: States) -> Tensor:
        """Return log probabilities [batch, token, label]."""
        return self.linear(states.tokens).log_softmax(-1)

    def target(self, sentence: Sentence) -> Array:
        cells = (getattr(token, self.column) for token in sentence.tokens)
        return np.array([self.labels.index(c) if c in self.labels else UNKNOWN for c in cells])

    def loss(self, states: States, convention: int, target: Tensor, heads: Tensor) -> Tensor:
        return surprise(self(states), target)


def surprise(scores: Tensor, target: Tensor) -> Tensor:
    return nll_loss(scores.mT, target.long(), ignore_index=UNKNOWN, reduction="none")


def features() -> dict[str, type[Feature]]:
    found = modules_in("pipeline_pkg.parser.features")
    return {name: class_in(module, Feature) for name, module in found.items()}


def outputs() -> dict[str, type[Output]]:
    found = modules_in("pipeline_pkg.parser.outputs")
    return {name: class_in(module, Output) for name, module in found.items()}
