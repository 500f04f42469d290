"""Train one cue network, on a stream of episodes. No corpus is met twice."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from math import ceil
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from pipeline_pkg.core.progress import Progress
from pipeline_pkg.core.universal import TAGS
from pipeline_pkg.transfer.network import CueNetwork, Inputs
from pipeline_pkg.transfer.passage import Voice, inputs_at, tokens_of
from pipeline_pkg.transfer.sources.episodes import (
    LEARNT_CAPTION_TOKENS,
    LEARNT_TOKENS,
    Gold,
    draw_caption_episode,
    draw_episode,
)
from pipeline_pkg.transfer.sources.muon import Muon
from pipeline_pkg.transfer.sources.orders import order_of
from pipeline_pkg.transfer.sources.phrasebook import Phrasebook
from pipeline_pkg.transfer.sources.views import View
from pipeline_pkg.transfer.statistics.text import Array

RATE, DECAY, WARM_UP = 3e-3, 0.15, 0.03
# A batch has one length, so each update takes two.
BATCH_TOKENS, BATCHES_A_STEP = 500, 2
# The episodes whose sentences are shuffled together
MIXED_EPISODES = 24
# Once this share of training is done, this share of episodes has a round of self-training.
SELF_TRAINING_FROM, SELF_TRAINING_SHARE = 0.12, 0.6
# How often a network that has the encoder must do without the statistics
HIDDEN_SHARE = 0.45


def fit(
    sources: dict[str, list[View]], tokens: int, seed: int, title: str, for_captions: bool = False
) -> CueNetwork:
    """`sources` are named LANGUAGE_TREEBANK, and a language's treebanks share its weight."""
    torch.manual_seed(seed)
    network = CueNetwork(next(iter(sources.values()))[0].encodings.shape[1], for_captions)
    matrices = {p for p in network.parameters() if p.dim() == 2 and min(p.shape) >= 64}
    optimisers = [
        Muon([p for p in network.parameters() if p in matrices], DECAY),
        torch.optim.Adam([p for p in network.parameters() if p not in matrices], 0, (0.9, 0.98)),
    ]
    with Progress(total=tokens, desc=title, unit=" tokens", unit_scale=True, mininterval=30) as bar:
        batches = _batches(sources, network, Random(seed), lambda: bar.n / tokens, tokens)
        while bar.n < tokens:
            progress = bar.n / tokens
            for inputs, gold in islice(batches, BATCHES_A_STEP):
                if network.from_encodings:
                    inputs = inputs.hiding_statistics(torch.rand(len(gold.tags)) < HIDDEN_SHARE)
                loss = _loss(network.train(), inputs, gold)
                (loss / BATCH_TOKENS / BATCHES_A_STEP).backward()
                bar.set_postfix(loss=f"{loss.item() / gold.tags.size:.2f}", refresh=False)
                bar.update(min(gold.tags.size, tokens - bar.n))
            nn.utils.clip_grad_norm_(network.parameters(), 2, foreach=True)
            for optimiser in optimisers:
                optimiser.param_groups[0]["lr"] = RATE * min(
                    progress / WARM_UP + 0.01, 1 - progress
                )
                optimiser.step()
                optimiser.zero_grad()
    return network.eval()


def _batches(
    sources: dict[str, list[View]],
    network: CueNetwork,
    random: Random,
    progress: Callable[[], float],
    tokens: int,
) -> Iterator[tuple[Inputs, Gold]]:
    orders = [order_of(views[0].trees) for views in sources.values()]
    languages = [name.partition("_")[0] for name in sources]
    weights = [languages.count(language) ** -0.5 for language in languages]
    draws = [
        partial(draw_caption_episode, Phrasebook(views[0].trees))
        if network.from_ratings
        else partial(draw_episode, views)
        for views in sources.values()
    ]
    while True:
        passages, golds = [], []
        count = min(MIXED_EPISODES, tokens // LEARNT_TOKENS + 1)
        count *= LEARNT_TOKENS // LEARNT_CAPTION_TOKENS if network.from_ratings else 1
        for draw in random.choices(draws, weights, k=count):
            passage, gold = draw(orders, random)
            if progress() > SELF_TRAINING_FROM and random.random() < SELF_TRAINING_SHARE:
                passage.self_train([Voice(network.eval(), 1)])
            passages.append((*passage.arrays(), passage.lengths))
            golds.append(gold)
        *arrays, lengths = map(np.concatenate, zip(*passages, strict=True))
        answers = list(map(np.concatenate, zip(*golds, strict=True)))
        batches: list[Array] = []
        for length in np.unique(lengths):
            same = np.flatnonzero(lengths == length).tolist()
            parts = min(len(same), ceil(len(same) * length / BATCH_TOKENS))
            batches += np.array_split(random.sample(same, len(same)), parts)
        for batch in random.sample(batches, len(batches)):
            places = tokens_of(lengths, batch)
            yield inputs_at(arrays, places), Gold._make(part[places] for part in answers)


def _loss(network: CueNetwork, inputs: Inputs, gold: Gold) -> Tensor:
    heads, relations, tags, spans = map(torch.from_numpy, gold)
    outputs, is_word = network(inputs), tags != TAGS.index("PUNCT")

    def surprise(scores: Tensor, answers: Tensor) -> Tensor:
        return -(scores.gather(-1, answers[..., None])[..., 0] * torch.where(is_word, 1, 0.3)).sum()

    total = 0.5 * surprise(outputs.tags, tags)
    for convention, weight in enumerate([0.7, 0.4]):
        own = heads[..., convention]
        labels = network.relations(outputs.states, own[..., None], convention)[:, :, 0]
        total += weight * surprise(outputs.arcs[:, convention], own)
        total += 0.4 * weight * surprise(labels, relations[..., convention])
    wanted = spans[..., : spans.shape[1]].float()
    return (
        total
        + 0.4
        * binary_cross_entropy_with_logits(outputs.spans, wanted, reduction="none").triu(1).sum()
    )
