"""Train a cue network further, on what is known of some sentences: from gold, or from a teacher."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, nll_loss

from pipeline_pkg.core.hardware import flushing_denormals
from pipeline_pkg.transfer.network import CueNetwork, Inputs
from pipeline_pkg.transfer.passage import Passage, inputs_at
from pipeline_pkg.transfer.statistics.text import Array

UNKNOWN = -1
_WARM_UP = 0.1


class Lesson(NamedTuple):
    """One sentence's answers, over its tokens. Any may be UNKNOWN."""

    place: int  # of the sentence, in its passage
    arcs: Array  # [dependent, head]: probabilities, with the root on the diagonal
    spans: Array  # [first, last]: probabilities
    tags: Array  # [token]: a place in TAGS
    relations: Array  # [token]: that of its likeliest arc, as a place in RELATIONS


class Course(NamedTuple):
    tokens: int  # how many are read in all
    batch_tokens: int
    rate: float
    hidden_share: float = 0.0  # of sentences that are read without their statistics


# Adam's averages for a rare word decay into denormal numbers.
@flushing_denormals()
def teach(
    network: CueNetwork,
    passage: Passage,
    lessons: Sequence[Lesson],
    convention: int,
    course: Course,
    seed: int,
    on_batch: Callable[[int], object] = lambda tokens: None,
) -> None:
    random, device = np.random.default_rng(seed), network.tags.weight.device
    network.generator = torch.Generator(device).manual_seed(seed)
    optimiser = torch.optim.Adam(network.parameters(), 0, (0.9, 0.98), fused=True)
    places, read = [lesson.place for lesson in lessons], 0
    sizes, starts = passage.lengths[places], (passage.lengths.cumsum() - passage.lengths)[places]
    network.train()
    for batch in _batches(sizes, course.batch_tokens, random):
        if (progress := read / course.tokens) >= 1:
            break
        lengths = sizes[batch]
        tokens = starts[batch, None] + np.arange(lengths.max()) % lengths[:, None]
        hidden = torch.from_numpy(random.random(len(batch)) < course.hidden_share)
        inputs = inputs_at(passage.arrays(), tokens).hiding_statistics(hidden)
        answers = zip(*(lessons[index][1:] for index in batch), strict=True)
        loss = _loss(
            network,
            Inputs._make(part.to(device) for part in inputs),
            convention,
            *(own.to(device) for own in [torch.from_numpy(lengths), *map(_padded, answers)]),
        )
        (loss / course.batch_tokens).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2, foreach=True)
        optimiser.param_groups[0]["lr"] = course.rate * min(progress / _WARM_UP + 0.1, 1 - progress)
        optimiser.step()
        optimiser.zero_grad()
        read += lengths.sum()
        on_batch(lengths.sum())
    network.eval().generator = None


def _batches(lengths: Array, size: int, random: np.random.Generator) -> Iterator[Array]:
    """Yield sentences of like lengths, for ever."""
    while True:
        order = np.argsort(lengths * random.uniform(0.85, 1.15, len(lengths)))
        parts = (lengths[order].cumsum() - 1) * max(round(lengths.sum() / size), 1) // lengths.sum()
        batches = np.split(order, np.flatnonzero(np.diff(parts)) + 1)
        yield from map(batches.__getitem__, random.permutation(len(batches)))


def _padded(arrays: Sequence[Array]) -> Tensor:
    whole = np.full([len(arrays), *max(own.shape for own in arrays)], UNKNOWN, np.float32)
    for row, own in zip(whole, arrays, strict=True):
        row[tuple(map(slice, own.shape))] = own
    return torch.from_numpy(whole)


def _loss(network: CueNetwork, inputs: Inputs, convention: int, *answers: Tensor) -> Tensor:
    lengths, arcs, spans, tags, relations = answers
    outputs = network(inputs, lengths)
    found, arcs = outputs.arcs[:, convention], arcs.clamp(min=0)
    # A relation without a head is that of the network's own choice.
    heads = torch.where(arcs.sum(-1) > 0, arcs.argmax(-1), found.argmax(-1))
    labels = network.relations(outputs.states, heads[..., None], convention)[:, :, 0]

    def surprise(scores: Tensor, wanted: Tensor) -> Tensor:
        return nll_loss(scores.mT, wanted.long(), ignore_index=UNKNOWN, reduction="sum")

    phrases = binary_cross_entropy_with_logits(outputs.spans, spans, reduction="none")
    return (
        -(arcs * found).sum()
        + 0.5 * surprise(outputs.tags, tags)
        + 0.4 * surprise(labels, relations)
        + 0.4 * (phrases * (spans != UNKNOWN)).triu(1).sum()
    )
