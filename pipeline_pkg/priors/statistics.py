"""What the cues know about each word, counted on the training captions."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline_pkg.data.artifacts import STATISTICS

Array = NDArray[Any]

EDGE = "<edge>"


class Traits(NamedTuple):
    """Degrees from 0 to 1, for each word or token. docs/cues.md says how each is estimated."""

    concreteness: Array  # the rating, or else that of similar words
    start: Array  # opens captions
    end: Array  # closes captions
    linker: Array  # joins a phrase to the noun before it, as prepositions and verbs do
    auxiliary: Array
    participle: Array
    finite: Array
    conjunction: Array
    adverbial: Array  # follows verbs, and not only nouns


@dataclass(frozen=True)
class Statistics:
    """Counts over the corpus read head first. The id after the last word is a caption's edge."""

    head_initial: bool
    traits: Traits
    clusters: Array
    pairs: Array  # each adjacent pair seen, as left id * ids + right id, in rising order
    pair_counts: Array

    @property
    def edge(self) -> int:
        return len(self.clusters) - 1

    def pmi(self, left: Array, right: Array) -> Array:
        """Return the PMI of words as neighbours, smoothed towards that of their clusters."""
        counts, cluster_lift = self._margins
        keys = left * len(self.clusters) + right
        places = np.searchsorted(self.pairs, keys).clip(max=len(self.pairs) - 1)
        seen = self.pair_counts[places] * (self.pairs[places] == keys)
        expected = counts[left] * counts[right] / counts.sum()
        prior = cluster_lift[self.clusters[left], self.clusters[right]]
        return np.log((seen + 1) / (expected + 1 / prior))

    @cached_property
    def _margins(self) -> tuple[Array, Array]:
        left, right = np.divmod(self.pairs, len(self.clusters))
        table = np.full((self.clusters.max() + 1,) * 2, 0.1)
        np.add.at(table, (self.clusters[left], self.clusters[right]), self.pair_counts)
        lift = table * table.sum() / np.outer(table.sum(1), table.sum(0))
        return np.bincount(left, self.pair_counts, len(self.clusters)), lift

    def write(self, path: Path, words: list[str]) -> None:
        left, right = np.divmod(self.pairs, len(self.clusters))
        starts = np.searchsorted(left, np.arange(1, len(self.clusters)))
        followers = np.split(np.stack([right, self.pair_counts], 1), starts)
        rows = (
            {name: values[index] for name, values in self.traits._asdict().items()}
            | {
                "word": word,
                "head_initial": self.head_initial,
                "cluster": self.clusters[index],
                "followers": list(map(tuple, followers[index].tolist())),
            }
            for index, word in enumerate([*words, EDGE])
        )
        STATISTICS.write(path, rows)

    @classmethod
    def read(cls, path: Path) -> "Statistics":
        table = STATISTICS.table(path)
        followers = table["followers"].combine_chunks()
        right, counts = (field.to_numpy() for field in followers.flatten().flatten())
        return cls(
            table["head_initial"][0].as_py(),
            Traits._make(table[name].to_numpy() for name in Traits._fields),
            table["cluster"].to_numpy(),
            followers.value_parent_indices().to_numpy() * len(table) + right,
            counts,
        )


def ramp(values: Array, low: float, high: float) -> Array:
    """Go in a line from 0 at `low` to 1 at `high`, which may be the smaller."""
    return np.clip((values - low) / (high - low), 0, 1)
