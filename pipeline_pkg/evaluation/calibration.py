"""How often a choice is right, by the probability that the parser gave it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pipeline_pkg.core.parse import GoldSentence, Parse
from pipeline_pkg.core.settings import Predicts

# Most posteriors are near 1, so the bins narrow there.
EDGES = (0, 0.4, 0.6, 0.8, 0.9, 0.99, 0.999, 1)


class Bin(NamedTuple):
    choices: str  # heads or phrases
    name: str
    stated: float  # the mean probability, in percent
    right: float  # in percent
    size: int


def calibration(
    gold: Sequence[GoldSentence], parses: Sequence[Parse], predicts: Predicts
) -> Iterator[Bin]:
    """Leave out what is certain in any parse: a lone word's head, and the whole sentence's span."""
    heads: list[tuple[float, bool]] = []
    phrases: list[tuple[float, bool]] = []
    for truth, parse in zip(gold, parses, strict=True):
        n = len(truth.words)
        if truth.heads and parse.head_probabilities and n > 1 and predicts != "constituents":
            arcs = zip(parse.head_probabilities, parse.heads, truth.heads, strict=True)
            heads += [(own, head == right) for own, head, right in arcs if own is not None]
        if truth.constituents and predicts != "dependencies":
            spans = {(node.start, node.end) for node in truth.constituents}
            phrases += [
                (own, (start, end) in spans)
                for start, end, _, own in parse.constituents
                if own is not None and 1 < end - start < n
            ]
    for choices, pairs in {"heads": heads, "phrases": phrases}.items():
        table = np.array(pairs, float).reshape(-1, 2)
        bins = np.digitize(table[:, 0], EDGES[1:-1])
        for index in np.unique(bins):
            own, name = table[bins == index], f"{EDGES[index]} to {EDGES[index + 1]}"
            stated, right = (100 * own.mean(0)).tolist()
            yield Bin(choices, name, stated, right, len(own))
