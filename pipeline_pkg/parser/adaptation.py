"""Fit the networks to a text without its trees: weigh the encoder, and self-train."""

from collections.abc import Sequence
from math import ceil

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
from pipeline_pkg.parser.weighing import FLUENT, FLUENT_FROM, agreement, view_weights
from pipeline_pkg.store.networks import Adaptation

# The fewest tokens that stand for a larger text
_ENOUGH_TO_JUDGE = 5000
_RUN = 8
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
    sample = _sample(sentences, max(tokens // _ENOUGH_TO_JUDGE, 1))
    familiarity, agreed = None, 1.0
    if len(centre):
        enciphered, plain = ensemble.description.confidence
        by_statistics, by_encoder = (ensemble.voters({view: 1}) for view in (STATISTICS, ENCODER))
        words = Dataset(sample, tables, centre).bare()
        familiarity = (confidence(by_encoder, words, threads) - enciphered) / max(
            plain - enciphered, 1e-3
        )
        if familiarity > FLUENT_FROM:
            agreed = agreement(by_statistics, by_encoder, words, threads)
    captions = captions and bool(ensemble.having([CAPTIONS]))
    weights = view_weights(familiarity, captions, agreed)
    ensemble = ensemble.with_members(ensemble.having(weights))
    voters = ensemble.voters(weights)
    for _ in range(ceil(rounds * _slowness(familiarity, captions))):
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


def _sample(sentences: Sequence[Sentence], step: int) -> list[Sentence]:
    """Take one in `step`, in runs of like lengths, which fill few batches."""
    ordered = enumerate(sorted(sentences, key=lambda sentence: len(sentence.tokens)))
    return [sentence for at, sentence in ordered if at // _RUN % step == step // 2]


def _slowness(familiarity: float | None, captions: bool) -> float:
    """Return a factor for the rounds. Findings spread faster with the encoder's help."""
    if familiarity is not None and familiarity < _HALF_KNOWN:
        return 2
    return 1 / 3 if (familiarity or 0) >= FLUENT and not captions else 1
