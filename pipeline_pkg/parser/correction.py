"""Train a parser's networks on a few corrected trees."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count
from math import ceil

import numpy as np
import torch

from pipeline_pkg.doc import Sentence
from pipeline_pkg.parser.completion import complete
from pipeline_pkg.parser.dataset import Dataset
from pipeline_pkg.parser.ensemble import BLENDED, BOTH, ENCODER, STATISTICS
from pipeline_pkg.parser.holding import hold_tags
from pipeline_pkg.parser.network import Network
from pipeline_pkg.parser.statistics.text import Array
from pipeline_pkg.parser.training import Schedule, epoch, targets_of, train
from pipeline_pkg.parser.transfer import TransferParser

# Chosen on the targets' training and dev trees, past those that were examples
EPOCHS, TEXT_TOKENS, REVISED_TOKENS = 12, 12_000, 5000
BATCH_TOKENS, ENCODER_RATE, STATISTICS_RATE, HIDDEN_SHARE = 200, 4e-4, 1e-3, 0.4
# Those rates are for examples of up to so many tokens. More bear higher ones, up to this factor.
_FEW_TOKENS, _MOST_HASTE = 200, 2.5


def correct(
    parser: TransferParser, examples: Sequence[Sentence], text: Sequence[Sentence]
) -> list[Sentence]:
    """Return the examples, completed.

    The networks learn the examples. Then each learns their vote on the text, beside the examples.
    """
    weights, dataset = _narrowed(parser.adaptation.weights), parser.dataset([*examples, *text])
    # What a dictionary says of an example's words is evidence, and its labels are the answers.
    read = zip([*examples, *text], dataset.sentences, strict=True)
    dataset.sentences = [found._replace(tokens=given.tokens) for given, found in read]
    parser.adaptation = replace(parser.adaptation, weights=weights, corrected=True)
    torch.manual_seed(0)
    members = [
        member.extended(dataset, "corrected", examples) for member in parser.ensemble.members
    ]
    parser.ensemble = parser.ensemble.with_members(members)
    is_blended = weights.get(BLENDED) == 1
    voters = parser.ensemble.voters({BOTH: 0.5, ENCODER: 0.5} if is_blended else weights)
    networks = list(dict.fromkeys(voter.network for voter in voters))
    arrays = dataset.arrays({name for network in networks for name in network.features})

    given, others = np.split(np.arange(len(dataset.lengths)), [len(examples)])
    haste = np.clip((dataset.lengths[given].sum() / _FEW_TOKENS) ** 0.5, 1, _MOST_HASTE)
    # Where the encoder knows the language, there is less to unlearn.
    haste = float(haste) if weights.get(STATISTICS) else 1

    def teach(trees: Sequence[Sentence], chosen: Array, epochs: int, scale: int) -> None:
        targets = [targets_of(networks[0], {parser.convention: tree}) for tree in trees]
        tokens, size = epochs * int(dataset.lengths[chosen].sum()), scale * BATCH_TOKENS

        def one(seed: int, network: Network) -> None:
            rate, hidden = (
                (ENCODER_RATE, HIDDEN_SHARE)
                if ENCODER in network.features
                else (STATISTICS_RATE, 0)
            )
            schedule = Schedule(tokens, size, scale**0.5 * haste * rate, hidden)
            train(
                network,
                lambda random: epoch(arrays, dataset.lengths, targets, size, random, chosen),
                schedule,
                seed,
            )

        # With a thread each, no core is idle while the last network learns.
        with ThreadPoolExecutor(len(networks) if parser.threads > 1 else 1) as workers:
            list(workers.map(one, count(), networks))

    teach(examples, given, EPOCHS, scale=1)
    hold_tags(examples, voters, dataset, parser.threads)
    parser.tables = dataset.tables
    if text:
        completed = complete(voters, dataset, parser.convention, parser.threads)
        repeats = min(EPOCHS, ceil(REVISED_TOKENS / dataset.lengths[given].sum()))
        chosen = np.append(np.tile(given, repeats), others)
        teach([*examples, *completed[len(given) :]], chosen, 1, scale=2)
    own = Dataset(dataset.sentences[: len(given)], dataset.tables, dataset.centre)
    completed = complete(voters, own, parser.convention, parser.threads)
    return list(map(parser.calibrated, completed))


def _narrowed(weights: dict[str, float]) -> dict[str, float]:
    """Once corrected, a view of the encoder that had half of the vote does as well alone."""
    both = weights.get(BOTH, 0) + weights.get(BLENDED, 0)
    for best, share in ((BLENDED, both), (ENCODER, weights.get(ENCODER, 0))):
        if round(share, 6) >= 0.5:
            return dict.fromkeys(weights, 0.0) | {best: 1.0}
    return weights
