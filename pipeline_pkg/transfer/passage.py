"""Sentences as the networks take them, and what a weighted vote of networks makes of them."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from pipeline_pkg.core.universal import RELATIONS
from pipeline_pkg.transfer.network import EMBEDDED, CueNetwork, Inputs
from pipeline_pkg.transfer.statistics.features import features
from pipeline_pkg.transfer.statistics.feedback import (
    POOLED_RELATIONS,
    SUMMARY_WIDTH,
    feedback,
    pool,
)
from pipeline_pkg.transfer.statistics.ratings import rating_inputs
from pipeline_pkg.transfer.statistics.tables import Tables
from pipeline_pkg.transfer.statistics.text import Array

# A batch's limit, in pairs of tokens
_PAIRS = 2**15
_POOLED = [RELATIONS.index(name) for name in POOLED_RELATIONS]


class Voice(NamedTuple):
    network: CueNetwork
    weight: float
    reads_statistics: bool = True


class Vote:
    """The weighted mean of several networks' log scores for a batch."""

    def __init__(self, voices: Sequence[Voice], inputs: Inputs) -> None:
        self._voices, outputs = voices, []
        for network, _, reads_statistics in voices:
            own = Inputs._make(part.to(network.tags.weight.device) for part in inputs)
            hidden = own.values.new_full([len(own.values)], not reads_statistics, dtype=torch.bool)
            outputs.append(network(own.hiding_statistics(hidden)))
        arcs, spans, tags, self._states = zip(*outputs, strict=True)
        self.arcs, self.spans = self._mean(arcs).log_softmax(-1), self._mean(spans)
        self.tags = self._mean(tags).softmax(-1)

    def relations(self, heads: Tensor, convention: int) -> Tensor:
        pairs = zip(self._voices, self._states, strict=True)
        return self._mean(v.network.relations(states, heads, convention) for v, states in pairs)

    def summaries(self) -> Tensor:
        """Describe each token as `statistics.feedback` pools it."""
        arcs = self.arcs[:, 0].exp()
        relations = self.relations(arcs.argmax(-1, keepdim=True), 0)[:, :, 0].softmax(-1)
        to_left, to_right = arcs.tril(-1), arcs.triu(1)
        shape = [
            to_left.sum(-1),
            *(arcs.tril(offset).triu(offset).sum(-1) for offset in (-1, 1, 0)),
            *(side.sum(1).clamp(max=3) / 3 for side in (to_right, to_left)),
        ]
        return torch.cat([self.tags, relations[..., _POOLED], torch.stack(shape, -1)], -1)

    def _mean(self, scores: Iterable[Tensor]) -> Tensor:
        weighted = [voice.weight * own for voice, own in zip(self._voices, scores, strict=True)]
        return torch.stack(weighted).sum(0)


class Passage:
    """No sentence is empty. `encodings` has a row for each token, less the corpus's mean."""

    def __init__(
        self,
        tables: Tables,
        sentences: Sequence[Sequence[str]],
        encodings: Array | None = None,
        threads: int = 1,
    ) -> None:
        self._threads = threads
        self.tables, self.lengths = tables, np.array([len(sentence) for sentence in sentences])
        self._features = features(tables, sentences)
        self._feedback = feedback(tables, self._features.rows)
        self._ratings = rating_inputs(tables, self._features.rows)
        self._rows = np.column_stack([self._features.rows[name] for name in EMBEDDED])
        self._encodings = np.zeros((self.lengths.sum(), 0)) if encodings is None else encodings

    def arrays(self) -> list[Array]:
        """Return the fields of `Inputs`, with the sentences end to end."""
        return [*self._features[:3], self._feedback, self._ratings, self._rows, self._encodings]

    def vote(self, voices: Sequence[Voice], read: Callable[[Array, Vote], None]) -> None:
        """Call `read` with each batch's sentences and its vote, on several threads."""

        @torch.no_grad()
        def run(batch: Array) -> None:
            read(batch, Vote(voices, inputs_at(self.arrays(), tokens_of(self.lengths, batch))))

        batches: list[Array] = []
        for length in np.unique(self.lengths):
            same = np.flatnonzero(self.lengths == length)
            batches += np.array_split(same, -(-len(same) // max(_PAIRS // length**2, 1)))
        with ThreadPoolExecutor(self._threads) as workers:
            list(workers.map(run, batches))

    def summaries(self, voices: Sequence[Voice]) -> Array:
        found = np.zeros((self.lengths.sum(), SUMMARY_WIDTH), np.float32)

        def read(batch: Array, vote: Vote) -> None:
            found[tokens_of(self.lengths, batch)] = vote.summaries().cpu().numpy()

        self.vote(voices, read)
        return found

    def self_train(self, voices: Sequence[Voice]) -> None:
        """Do one round: pool the vote into the tables, which the next vote then reads."""
        self.tables = pool(self.tables, self._features.rows, self.summaries(voices))
        self._feedback = feedback(self.tables, self._features.rows)


def tokens_of(lengths: Array, batch: Array) -> Array:
    """Return [batch, token] places, for some sentences of one length."""
    return (lengths.cumsum() - lengths)[batch, None] + np.arange(lengths[batch[0]])


def inputs_at(arrays: Sequence[Array], tokens: Array) -> Inputs:
    return Inputs._make(torch.from_numpy(array[tokens]).float() for array in arrays)
