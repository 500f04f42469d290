"""How often a choice is right, by the probability that the parser gave it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pipeline_pkg.base.settings import Predicts
from pipeline_pkg.doc import Sentence
from pipeline_pkg.evaluate.protocols import Protocol, scored_spans

# Most posteriors are near 1, so the bins narrow there.
EDGES = (0, 0.4, 0.6, 0.8, 0.9, 0.99, 0.999, 1)


class Bin(NamedTuple):
    choices: str  # heads or phrases
    name: str
    stated: float  # the mean probability, in percent
    right: float  # in percent
    size: int


def calibration(
    gold: Sequence[Sentence], parses: Sequence[Sentence], protocol: Protocol, predicts: Predicts
) -> Iterator[Bin]:
    """Leave out what is certain in any parse: a lone word's head, and the whole sentence's span."""
    heads: list[tuple[float | None, bool]] = []
    phrases: list[tuple[float | None, bool]] = []
    for truth, parse in zip(gold, parses, strict=True):
        n = len(truth.tokens)
        if truth.has("head") and n > 1 and protocol.scores("dependencies", predicts):
            arcs = zip(parse.tokens, truth.heads, strict=True)
            heads += [(token.head_probability, token.head == right) for token, right in arcs]
        if truth.constituents and protocol.scores("constituents", predicts):
            spans, nodes = scored_spans(truth), parse.constituents
            phrases += [
                (p, (start, end) in spans) for start, end, _, p in nodes if 1 < end - start < n
            ]
    for choices, pairs in {"heads": heads, "phrases": phrases}.items():
        table = np.array([pair for pair in pairs if pair[0] is not None], float).reshape(-1, 2)
        bins = np.digitize(table[:, 0], EDGES[1:-1])
        for index in np.unique(bins):
            rows, name = table[bins == index], f"{EDGES[index]} to {EDGES[index + 1]}"
            stated, right = (100 * rows.mean(0)).tolist()
            yield Bin(choices, name, stated, right, len(rows))
