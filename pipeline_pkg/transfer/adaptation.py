"""Fit the networks to a corpus without its trees: weigh the encoder, and self-train."""

from collections.abc import Sequence

import numpy as np

from pipeline_pkg.artifacts.networks import Adaptation
from pipeline_pkg.core.settings import Heads
from pipeline_pkg.transfer.branching import branching
from pipeline_pkg.transfer.committee import ENCODER, Committee, view_weights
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
    captions: bool = False,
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
        passage = Passage(tables, sentences, None, threads)
    weights = view_weights(familiarity, captions and committee.description.captions > 0)
    committee = committee.keeping(weights)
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
