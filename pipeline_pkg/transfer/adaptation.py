"""Fit the networks to a corpus without its trees: weigh the encoder, and self-train."""

from collections.abc import Sequence

import numpy as np

from pipeline_pkg.artifacts.networks import Adaptation
from pipeline_pkg.core.settings import Heads
from pipeline_pkg.transfer.branching import branching
from pipeline_pkg.transfer.committee import ENCODER, STATISTICS, Committee
from pipeline_pkg.transfer.passage import Passage
from pipeline_pkg.transfer.reader import Reader, centred
from pipeline_pkg.transfer.roots import ROOT_WEIGHT
from pipeline_pkg.transfer.statistics.tables import Tables
from pipeline_pkg.transfer.statistics.text import Array
from pipeline_pkg.transfer.weighing import agreement, view_weights

# Tokens, for a measure of the whole corpus
_ENOUGH_TO_JUDGE = 10_000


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
    centre, tokens = np.zeros(0, np.float32), sum(map(len, sentences))
    if encoder:
        width = committee.probe.shape[1]
        sums = sum(own.reshape(-1, width).sum(0, np.float32) for own in encodings)
        centre = np.asarray(sums / tokens, np.float32)

    def passage_of(tables: Tables, most: int) -> Passage:
        step = -(-tokens // most)
        vectors = centred(encodings[::step], centre) if encoder else None
        return Passage(tables, sentences[::step], vectors, threads)

    passage, captions = passage_of(tables, tokens), captions and committee.description.captions > 0
    familiarity, agreed = None, 1.0
    if encoder:
        enciphered, plain = committee.description.confidence
        confidence = committee.confidence(passage, ENCODER)
        familiarity = (confidence - enciphered) / max(plain - enciphered, 1e-3)
        views = (committee.voices({view: 1}) for view in (STATISTICS, ENCODER))
        agreed = agreement(passage_of(tables, _ENOUGH_TO_JUDGE), *views)
    weights = view_weights(familiarity, captions, agreed)
    committee = committee.keeping(weights)
    voices, odds = committee.voices(weights), 0.0
    for _ in range(rounds):
        passage.self_train(voices)
    if rounds:
        odds = branching(passage_of(passage.tables, _ENOUGH_TO_JUDGE), voices)
    roots = ROOT_WEIGHT * weights.get(ENCODER, 0) if rounds and captions else 0
    adaptation = Adaptation(heads, encoder, weights, familiarity, tokens, odds, roots)
    return Reader(committee, passage.tables, centre, adaptation)
