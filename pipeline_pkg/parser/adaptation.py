"""Fit the networks to a text without its trees: weigh the encoder, and self-train."""

from collections.abc import Sequence

from pipeline_pkg.base.settings import Heads
from pipeline_pkg.doc import Sentence
from pipeline_pkg.parser.branching import branching
from pipeline_pkg.parser.calibration import at_familiarity
from pipeline_pkg.parser.dataset import Dataset, mean_encoding
from pipeline_pkg.parser.ensemble import CAPTIONS, ENCODER, STATISTICS, Ensemble
from pipeline_pkg.parser.roots import ROOT_WEIGHT
from pipeline_pkg.parser.self_training import confidence, self_train
from pipeline_pkg.parser.statistics.tables import Tables
from pipeline_pkg.parser.transfer import TransferParser
from pipeline_pkg.parser.weighing import OVERRULES_FROM, agreement, view_weights
from pipeline_pkg.store.networks import Adaptation

# Tokens, for a measure of the whole text
_ENOUGH_TO_JUDGE = 10_000
# The familiarity under which the encoder counts as not knowing the language
_HALF_KNOWN = 0.35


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
    tokens, centre = sum(len(sentence.tokens) for sentence in sentences), mean_encoding(sentences)
    dataset = Dataset(sentences, tables, centre)
    sample = sentences[:: -(-tokens // _ENOUGH_TO_JUDGE)]
    familiarity, agreed = None, 1.0
    if len(centre):
        enciphered, plain = ensemble.description.confidence
        by_statistics, by_encoder = (ensemble.voters({view: 1}) for view in (STATISTICS, ENCODER))
        words = Dataset(sample, tables, centre).bare()
        familiarity = (confidence(by_encoder, words, threads) - enciphered) / max(
            plain - enciphered, 1e-3
        )
        if familiarity > OVERRULES_FROM:
            agreed = agreement(by_statistics, by_encoder, words, threads)
    captions = captions and bool(ensemble.having([CAPTIONS]))
    weights = view_weights(familiarity, captions, agreed)
    ensemble = ensemble.with_members(ensemble.having(weights))
    voters = ensemble.voters(weights)
    # Without the encoder's help, what is found takes longer to spread.
    is_unknown = familiarity is not None and familiarity < _HALF_KNOWN
    for _ in range(rounds * (1 + is_unknown)):
        self_train(voters, dataset, threads)
    odds = branching(voters, Dataset(sample, dataset.tables, centre), threads) if rounds else 0
    roots = ROOT_WEIGHT * weights.get(ENCODER, 0) if rounds and captions else 0
    adaptation = Adaptation(
        heads,
        ensemble.description.encoder,
        weights,
        familiarity,
        tokens,
        odds,
        roots,
        calibration=at_familiarity(ensemble.description.calibration, familiarity),
        is_strict=heads == "content",
    )
    return TransferParser(ensemble, dataset.tables, centre, adaptation, threads=threads)
