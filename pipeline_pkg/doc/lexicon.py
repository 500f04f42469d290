"""A Minimalist Grammar: a lexicon of words with features, which are used from left to right."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

EMPTY = "ε"
Values = NDArray[np.float64]  # one for each item


class Kind(Enum):
    RIGHT = "={}"
    LEFT = "{}="
    # These select on the right too, and put the phrase's head before or after their own.
    HEAD_BEFORE = "=>{}"
    HEAD_AFTER = "<={}"
    LICENSOR = "+{}"
    LICENSEE = "-{}"
    CATEGORY = "{}"


RAISERS = (Kind.HEAD_BEFORE, Kind.HEAD_AFTER)
SELECTORS = (Kind.RIGHT, Kind.LEFT, *RAISERS)


@cache
def split_feature(feature: str) -> tuple[Kind, str]:
    if feature[:2] in ("=>", "<="):
        return Kind(feature[:2] + "{}"), feature[2:]
    if feature[0] in "=+-":
        return Kind(feature[0] + "{}"), feature[1:]
    return (Kind.LEFT, feature[:-1]) if feature.endswith("=") else (Kind.CATEGORY, feature)


class Item(NamedTuple):
    word: str  # "" for an empty item
    features: tuple[str, ...]

    def names(self, *kinds: Kind) -> list[str]:
        return [name for kind, name in map(split_feature, self.features) if kind in kinds]

    @property
    def category(self) -> str:
        return self.names(Kind.CATEGORY)[0]

    def written(self) -> Sequence[str]:
        return self.features

    def __str__(self) -> str:
        return f"{self.word or EMPTY} :: {' '.join(self.written())}"


class StablerItem(Item):
    """An item written as Stabler does, with `=x` for a selector on either side."""

    __slots__ = ()

    def written(self) -> Sequence[str]:
        return [
            f"={feature[:-1]}" if feature.endswith("=") else feature for feature in self.features
        ]


@dataclass(frozen=True)
class Lexicon:
    items: Sequence[Item]
    weights: Values  # positive, and on any scale within a category
    start: str = "c"
    has_word_classes: bool = False  # a word without an item is then read by its spelling

    @cached_property
    def categories(self) -> NDArray[np.intp]:
        """Number each item's category."""
        return np.unique([item.category for item in self.items], return_inverse=True)[1]

    def totals(self, values: Values) -> Values:
        """Give each item the sum over its category."""
        return np.bincount(self.categories, values)[self.categories].astype(float)

    def log_probabilities(self) -> Values:
        return np.log(self.weights) - np.log(self.totals(self.weights))
