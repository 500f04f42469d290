"""What the cues know about each word, counted on the training captions."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline_pkg.store.lexicon import STATISTICS

Array = NDArray[Any]


class Traits(NamedTuple):
    """Degrees from 0 to 1, for each word or token. docs/method/cues.md has their estimates."""

    concreteness: Array  # the rating, or else that of similar words
    end: Array  # closes captions
    linker: Array  # joins a phrase to the noun before it, as prepositions and verbs do
    auxiliary: Array
    participle: Array
    finite: Array
    conjunction: Array
    adverbial: Array  # follows verbs, and not only nouns


@dataclass(frozen=True)
class Statistics:
    head_initial: bool
    traits: Traits  # counted over the corpus read head first

    def write(self, path: Path, words: list[str]) -> None:
        rows = (
            {name: values[index] for name, values in self.traits._asdict().items()}
            | {"word": word, "head_initial": self.head_initial}
            for index, word in enumerate(words)
        )
        STATISTICS.write(path, rows)

    @classmethod
    def read(cls, path: Path) -> "Statistics":
        table = STATISTICS.table(path)
        traits = Traits._make(table[name].to_numpy() for name in Traits._fields)
        return cls(table["head_initial"][0].as_py(), traits)


def ramp(values: Array, low: float, high: float) -> Array:
    """Go in a line from 0 at `low` to 1 at `high`, which may be the smaller."""
    return np.clip((values - low) / (high - low), 0, 1)
