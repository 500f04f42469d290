"""Pretrain one network, on a stream of episodes. No corpus is drawn twice."""

from collections.abc import Callable, Iterator, Sequence
from random import Random

import numpy as np
import torch

from pipeline_pkg.base.progress import Progress
from pipeline_pkg.parser.dataset import Dataset
from pipeline_pkg.parser.ensemble import ENCODER, Voter
from pipeline_pkg.parser.network import Network
from pipeline_pkg.parser.parts import Purpose
from pipeline_pkg.parser.pretrain.muon import Muon
from pipeline_pkg.parser.self_training import self_train
from pipeline_pkg.parser.statistics.text import Array
from pipeline_pkg.parser.training import Batch, Schedule, epoch, targets_of, train

RATE, FURTHER_RATE, DECAY, WARM_UP, BATCH_TOKENS = 3e-3, 2e-3, 0.15, 0.03, 1200
CONVENTION_WEIGHTS, PUNCTUATION_WEIGHT = (0.7, 0.4), 0.3
# The tokens of the episodes whose sentences are shuffled together
MIXED_TOKENS = 120_000
# Making an episode costs as much as learning it, so each is learnt this often.
ECHOES = 2
# Once this share of a new network's training is done, this share of episodes has self-training.
SELF_TRAINING_FROM, SELF_TRAINING_SHARE = 0.12, 0.7
# Of those, the share whose sentences then lose their translations and glosses
BARE_SHARE = 0.1
# How often a network that has the encoder must do without the statistics
HIDDEN_SHARE = 0.4
# How much of its first weights a network keeps after further training (Wortsman et al. 2022)
KEPT_SHARE = 0.3


def fit(
    start: Network,
    draw: Callable[[Random], Dataset],
    tokens: int,
    seed: int,
    title: str,
    purpose: Purpose,
) -> Network:
    """Train a new network, which has no part yet, or train one further."""
    torch.manual_seed(seed)
    random, is_new = Random(seed), not start.shape.features
    network = start.extended(draw(random), purpose)

    def episode() -> Dataset:
        dataset = draw(random)
        is_ready = bar.n > SELF_TRAINING_FROM * tokens * is_new or not is_new
        if not (is_ready and random.random() < SELF_TRAINING_SHARE):
            return dataset
        self_train([Voter(network.eval(), 1)], dataset)
        return dataset.bare() if random.random() < BARE_SHARE else dataset

    def episodes(shuffler: np.random.Generator) -> Iterator[Batch]:
        parts, targets, lengths = [], [], list[int]()
        while sum(lengths) < min(MIXED_TOKENS, (tokens - bar.n) / ECHOES):
            dataset = episode()
            parts.append(dataset.arrays(network.features))
            lengths += dataset.lengths.tolist()
            targets += [
                targets_of(network, {0: s, 1: s.with_function_heads()}) for s in dataset.sentences
            ]
        arrays = {name: _joined([part.pop(name) for part in parts]) for name in network.features}
        for _ in range(ECHOES):
            yield from epoch(arrays, np.array(lengths), targets, BATCH_TOKENS, shuffler)

    matrices = {p for p in network.parameters() if p.dim() == 2 and min(p.shape) >= 64}
    optimisers = [
        Muon([p for p in network.parameters() if p in matrices], DECAY),
        torch.optim.Adam(
            [p for p in network.parameters() if p not in matrices], 0, (0.9, 0.98), fused=True
        ),
    ]
    rate, hidden = RATE if is_new else FURTHER_RATE, HIDDEN_SHARE * (ENCODER in network.features)
    schedule = Schedule(
        tokens, BATCH_TOKENS, rate, hidden, WARM_UP, CONVENTION_WEIGHTS, PUNCTUATION_WEIGHT
    )
    with Progress(total=tokens, desc=title, unit=" tokens", unit_scale=True, mininterval=30) as bar:
        train(network, episodes, schedule, seed, optimisers, bar.update)
    return network if is_new else drawn_back(network, start)


def drawn_back(network: Network, start: Network) -> Network:
    """Move the weights part of the way back, which recovers what further training forgot."""
    weights = network.state_dict()
    for name, earlier in start.state_dict().items():
        weights[name].lerp_(earlier, KEPT_SHARE)
    return network


def _joined(arrays: Sequence[Array]) -> Array:
    """Put episodes end to end. One that lacks a feature has no column of it, and gets zeros."""
    widest = max(arrays, key=lambda array: array.shape[1])
    zeros = np.zeros_like(widest, shape=widest.shape[1])
    return np.concatenate(
        [rows if rows.size else np.broadcast_to(zeros, (len(rows), len(zeros))) for rows in arrays]
    )
