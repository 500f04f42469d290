"""Pretrain one network, on a stream of episodes. No corpus is met twice."""

from collections.abc import Iterator
from functools import partial
from random import Random

import numpy as np
import torch

from pipeline_pkg.base.progress import Progress
from pipeline_pkg.parser.ensemble import CAPTIONS, ENCODER, Voter
from pipeline_pkg.parser.network import Network
from pipeline_pkg.parser.parts import Purpose
from pipeline_pkg.parser.pretrain.episodes import (
    LEARNT_CAPTION_TOKENS,
    LEARNT_TOKENS,
    draw_caption_episode,
    draw_episode,
)
from pipeline_pkg.parser.pretrain.muon import Muon
from pipeline_pkg.parser.pretrain.orders import order_of
from pipeline_pkg.parser.pretrain.phrasebook import Phrasebook
from pipeline_pkg.parser.pretrain.views import View
from pipeline_pkg.parser.self_training import self_train
from pipeline_pkg.parser.training import Batch, Schedule, epoch, targets_of, train
from pipeline_pkg.store.networks import Shape

HIDDEN, CAPTION_HIDDEN = 96, 80
RATE, DECAY, WARM_UP, BATCH_TOKENS = 3e-3, 0.15, 0.03, 1000
CONVENTION_WEIGHTS, PUNCTUATION_WEIGHT = (0.7, 0.4), 0.3
# The episodes whose sentences are shuffled together
MIXED_EPISODES = 24
# Once this share of training is done, this share of episodes has a round of self-training.
SELF_TRAINING_FROM, SELF_TRAINING_SHARE = 0.12, 0.6
# How often a network that has the encoder must do without the statistics
HIDDEN_SHARE = 0.45


def fit(
    sources: dict[str, list[View]], tokens: int, seed: int, title: str, purpose: Purpose
) -> Network:
    """Train a network. `sources` are named LANGUAGE_TREEBANK, and share their language's weight."""
    torch.manual_seed(seed)
    random, orders = Random(seed), [order_of(views[0].trees) for views in sources.values()]
    languages = [name.partition("_")[0] for name in sources]
    weights = [languages.count(language) ** -0.5 for language in languages]
    draws = [
        partial(draw_caption_episode, Phrasebook(views[0].trees))
        if purpose == CAPTIONS
        else partial(draw_episode, views)
        for views in sources.values()
    ]
    empty = Network(Shape(CAPTION_HIDDEN if purpose == CAPTIONS else HIDDEN, {}, {}))
    network = empty.extended(draws[0](orders, random), purpose)
    count = min(MIXED_EPISODES, tokens // LEARNT_TOKENS + 1)
    count *= LEARNT_TOKENS // LEARNT_CAPTION_TOKENS if purpose == CAPTIONS else 1

    def episodes(shuffler: np.random.Generator) -> Iterator[Batch]:
        parts, targets = [], []
        for draw in random.choices(draws, weights, k=count):
            dataset = draw(orders, random)
            if bar.n > SELF_TRAINING_FROM * tokens and random.random() < SELF_TRAINING_SHARE:
                self_train([Voter(network.eval(), 1)], dataset)
            parts.append([*dataset.arrays(network.features).values(), dataset.lengths])
            targets += [
                targets_of(network, {0: s, 1: s.with_function_heads()}) for s in dataset.sentences
            ]
        *arrays, lengths = map(np.concatenate, zip(*parts, strict=True))
        return epoch(
            dict(zip(network.features, arrays, strict=True)),
            lengths,
            targets,
            BATCH_TOKENS,
            shuffler,
        )

    matrices = {p for p in network.parameters() if p.dim() == 2 and min(p.shape) >= 64}
    optimisers = [
        Muon([p for p in network.parameters() if p in matrices], DECAY),
        torch.optim.Adam([p for p in network.parameters() if p not in matrices], 0, (0.9, 0.98)),
    ]
    hidden = HIDDEN_SHARE * (purpose == ENCODER)
    schedule = Schedule(
        tokens, BATCH_TOKENS, RATE, hidden, WARM_UP, CONVENTION_WEIGHTS, PUNCTUATION_WEIGHT
    )
    with Progress(total=tokens, desc=title, unit=" tokens", unit_scale=True, mininterval=30) as bar:
        train(network, episodes, schedule, seed, optimisers, bar.update)
    return network
