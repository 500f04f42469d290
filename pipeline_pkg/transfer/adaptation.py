"""Fit the networks to a corpus without its trees: weigh the encoder, and self-train."""

from collections.abc import Sequence

import numpy as np

from pipeline_pkg.artifacts.networks import Adaptation
from pipeline_pkg.core.settings import Heads
from pipeline_pkg.transfer.branching import branching
from pipeline_pkg.transfer.committee import BOTH, ENCODER, STATISTICS, Committee
from pipeline_pkg.transfer.passage import Passage
from pipeline_pkg.transfer.reader import Reader, centred
from pipeline_pkg.transfer.statistics.tables import Tables
from pipeline_pkg.transfer.statistics.text import Array

_BRANCHING_TOKENS = 10_000


def adapt(
    committee: Committee,
    tables: Tables,
    sentences: Sequence[Sequence[str]],
    encodings: Sequence[Array],
    encoder: str | None,
    heads: Heads,
    rounds: int,
    threads: int = 1,
) -> Reader:
    centre, familiarity = np.zeros(0, np.float32), None
    if encoder:
        width = committee.probe.shape[1]
        sums = sum(own.reshape(-1, width).sum(0, np.float32) for own in encodings)
        centre = np.asarray(sums / sum(map(len, sentences)), np.float32)
        passage = Passage(tables, sentences, centred(encodings, centre), threads)
        enciphered, plain = committee.description.confidence
        familiarity = (committee.confidence(passage, ENCODER) - enciphered) / max(
            plain - enciphered, 1e-3
        )
    else:
        committee, passage = committee.without_encoder(), Passage(tables, sentences, None, threads)
    weights = view_weights(familiarity)
    for _ in range(rounds):
        passage.self_train(committee.voices(weights))
    tokens, odds = int(passage.lengths.sum()), 0.0
    if rounds:
        some = slice(None, None, -(-tokens // _BRANCHING_TOKENS))
        vectors = centred(encodings[some], centre) if encoder else None
        sample = Passage(passage.tables, sentences[some], vectors, threads)
        odds = branching(sample, committee.voices(weights))
    adaptation = Adaptation(heads, encoder, weights, familiarity, tokens, odds)
    return Reader(committee, passage.tables, centre, adaptation)


def view_weights(familiarity: float | None) -> dict[str, float]:
    if familiarity is None:
        return {STATISTICS: 1}
    trust = float(np.interp(familiarity, [0.2, 0.5], [0, 1]))
    return {STATISTICS: 0.8 - 0.65 * trust, BOTH: 0.2 + 0.3 * trust, ENCODER: 0.35 * trust}
