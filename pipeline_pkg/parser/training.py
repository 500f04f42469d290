"""The one loop that trains a network: on other languages' trees, on examples, or on a teacher."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import reduce
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from pipeline_pkg.base.hardware import flushing_denormals
from pipeline_pkg.base.streaming import parts
from pipeline_pkg.base.threads import team
from pipeline_pkg.doc import PUNCTUATION, TAGS, Sentence
from pipeline_pkg.parser.dataset import inputs_at, tokens_of
from pipeline_pkg.parser.network import Network
from pipeline_pkg.parser.parts import UNKNOWN
from pipeline_pkg.parser.statistics.text import Array

# A sentence's answers, by convention and output
Targets = dict[tuple[int, str], Array]


class Batch(NamedTuple):
    inputs: dict[str, Tensor]
    lengths: Tensor
    targets: dict[tuple[int, str], Tensor]


class Schedule(NamedTuple):
    """How long and how fast a network learns, and what counts for how much."""

    tokens: int  # how many are read in all
    batch_tokens: int
    rate: float
    hidden_share: float = 0.0  # of sentences that are read without their statistics
    warm_up: float = 0.1  # the share of training over which the rate rises from this share of it
    convention_weights: tuple[float, float] = (1, 1)
    punctuation_weight: float = 1
    batches: int = 1  # that make up a step of `batch_tokens`


def targets_of(network: Network, trees: Mapping[int, Sentence]) -> Targets:
    """Return a sentence's answers. `trees` has it in one convention of heads, or in both."""
    return {
        (convention, name): output.target(sentence)
        for convention, sentence in trees.items()
        for name, output in network.outputs.items()
        if output.has_conventions or convention == min(trees)
    }


def epoch(
    arrays: Mapping[str, Array],
    lengths: Array,
    targets: Sequence[Targets],
    size: int,
    random: np.random.Generator,
    chosen: Array | None = None,
) -> Iterator[Batch]:
    """Yield each sentence once, or as often as it is `chosen`, in batches of like lengths."""
    chosen = np.arange(len(lengths)) if chosen is None else chosen
    order = chosen[np.argsort(lengths[chosen] * random.uniform(0.85, 1.15, len(chosen)))]
    ends = lengths[order].cumsum()
    shares = (ends - 1) * max(round(ends[-1] / size), 1) // ends[-1]
    batches = np.split(order, np.flatnonzero(np.diff(shares)) + 1)
    for batch in map(batches.__getitem__, random.permutation(len(batches))):
        answers = {key: _padded([targets[index][key] for index in batch]) for key in targets[0]}
        yield Batch(
            inputs_at(arrays, tokens_of(lengths, batch)), torch.from_numpy(lengths[batch]), answers
        )


# Adam's averages for a rare word decay into denormal numbers.
@flushing_denormals()
def train(
    network: Network,
    epochs: Callable[[np.random.Generator], Iterable[Batch]],
    schedule: Schedule,
    seed: int,
    optimisers: Sequence[torch.optim.Optimizer] = (),
    on_batch: Callable[[int], object] = lambda tokens: None,
) -> None:
    """Call `epochs` for batches until enough is read. The default optimiser is Adam."""
    random, read, weights = np.random.default_rng(seed), 0, list(network.parameters())
    # They share the weights. Each has its own dropout, so the number of threads changes nothing.
    twins = [copy(network) for _ in range(schedule.batches)]
    for number, twin in enumerate(twins):
        twin.generator = torch.Generator(network.device).manual_seed(seed + 1000 * number)
    optimisers = optimisers or [torch.optim.Adam(weights, 0, (0.9, 0.98), fused=True)]
    while read < schedule.tokens:
        for batches in parts(epochs(random), schedule.batches, lambda batch: 1):
            for weight, *each in zip(
                weights, *_gradients(twins, batches, schedule, random), strict=True
            ):
                found = [gradient for gradient in each if gradient is not None]
                # A sum is a tensor of its own, where two weights may have been given the same one.
                weight.grad = reduce(torch.add, found[1:] or [0], found[0]) if found else None
            nn.utils.clip_grad_norm_(weights, 2, foreach=True)
            progress, size = read / schedule.tokens, sum(int(b.lengths.sum()) for b in batches)
            for optimiser in optimisers:
                rising = progress / schedule.warm_up + schedule.warm_up
                optimiser.param_groups[0]["lr"] = schedule.rate * min(rising, 1 - progress)
                optimiser.step()
            on_batch(min(size, schedule.tokens - read))
            if (read := read + size) >= schedule.tokens:
                break
    network.eval().zero_grad()


def _gradients(
    twins: Sequence[Network],
    batches: Sequence[Batch],
    schedule: Schedule,
    random: np.random.Generator,
) -> list[Sequence[Tensor | None]]:
    """Work out each batch's on a thread, if the team has as many."""
    hidden = [random.random(len(batch.lengths)) < schedule.hidden_share for batch in batches]
    found: list[Sequence[Tensor | None]] = [()] * len(batches)

    @flushing_denormals()
    def work(at: int) -> None:
        loss = _loss(twins[at].train(), batches[at], torch.from_numpy(hidden[at]), schedule)
        weights = list(twins[at].parameters())
        found[at] = torch.autograd.grad(loss / schedule.batch_tokens, weights, allow_unused=True)

    team().share(work, len(batches))
    return found


def _loss(network: Network, batch: Batch, hidden: Tensor, schedule: Schedule) -> Tensor:
    states = network(batch.inputs, hidden, batch.lengths.to(network.device))
    targets = {key: target.to(network.device) for key, target in batch.targets.items()}
    is_mark = targets[min(targets)[0], "tags"] == TAGS.index(PUNCTUATION)
    weights, total, heads = torch.where(is_mark, schedule.punctuation_weight, 1.0), 0, {}
    for convention in {convention for convention, _ in targets}:
        known, heads[convention] = targets[convention, "heads"].max(-1)
        if (known[~states.is_padding] <= 0).any():
            guessed = network.outputs["heads"](states, convention).argmax(-1)
            heads[convention] = torch.where(known > 0, heads[convention], guessed)
    for (convention, name), target in targets.items():
        output = network.outputs[name]
        weight = output.weight * (
            schedule.convention_weights[convention] if output.has_conventions else 1
        )
        total += (
            weight * (weights * output.loss(states, convention, target, heads[convention])).sum()
        )
    return torch.as_tensor(total)


def _padded(arrays: Sequence[Array]) -> Tensor:
    whole = np.full([len(arrays), *max(array.shape for array in arrays)], UNKNOWN, np.float32)
    for row, array in zip(whole, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(whole)
