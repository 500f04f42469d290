"""Fit the networks to a text without its trees: weigh the encoder, and self-train."""

from collections.abc import Sequence

import numpy as np

from pipeline_pkg.base.settings import Heads
from pipeline_pkg.doc import Sentence
from pipeline_pkg.parser.branching import branching
from pipeline_pkg.parser.dataset import Dataset
from pipeline_pkg.parser.ensemble import CAPTIONS, ENCODER, STATISTICS, Ensemble
from pipeline_pkg.parser.roots import ROOT_WEIGHT
from pipeline_pkg.parser.self_training import confidence, self_train
from pipeline_pkg.parser.statistics.tables import Tables
from pipeline_pkg.parser.transfer import TransferParser
from pipeline_pkg.parser.weighing import agreement, view_weights
from pipeline_pkg.store.networks import Adaptation

# Tokens, for a measure of the whole text
_ENOUGH_TO_JUDGE = 10_000


def adapt(
    ensemble: Ensemble,
    tables: Tables,
    sentences: Sequence[Sentence],
    heads: Heads,
    rounds: int,
    threads: int = 1,
    captions: bool = False,
) -> TransferParser:
    """Return a parser of a text. It reads the encoder if the sentences have its vectors."""
    vectors = [s.encoding.reshape(len(s.tokens), -1) for s in sentences if s.encoding is not None]
    tokens = sum(len(sentence.tokens) for sentence in sentences)
    centre = np.asarray(
        sum(rows.sum(0, np.float32) for rows in vectors) / tokens if vectors else [], np.float32
    )
    dataset = Dataset(sentences, tables, centre)
    sample = sentences[:: -(-tokens // _ENOUGH_TO_JUDGE)]
    familiarity, agreed = None, 1.0
    if vectors:
        enciphered, plain = ensemble.description.confidence
        by_statistics, by_encoder = (ensemble.voters({view: 1}) for view in (STATISTICS, ENCODER))
        familiarity = (confidence(by_encoder, dataset, threads) - enciphered) / max(
            plain - enciphered, 1e-3
        )
        agreed = agreement(by_statistics, by_encoder, Dataset(sample, tables, centre), threads)
    captions = captions and bool(ensemble.having([CAPTIONS]))
    weights = view_weights(familiarity, captions, agreed)
    ensemble = ensemble.with_members(ensemble.having(weights))
    voters = ensemble.voters(weights)
    for _ in range(rounds):
        self_train(voters, dataset, threads)
    odds = branching(voters, Dataset(sample, dataset.tables, centre), threads) if rounds else 0
    roots = ROOT_WEIGHT * weights.get(ENCODER, 0) if rounds and captions else 0
    adaptation = Adaptation(
        heads, ensemble.description.encoder, weights, familiarity, tokens, odds, roots
    )
    return TransferParser(ensemble, dataset.tables, centre, adaptation, threads=threads)
