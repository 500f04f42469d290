"""VG-NSL (Shi et al. 2019), with the head-initial bias and fastText vectors."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from pipeline_pkg.base.settings import Experiment
from pipeline_pkg.doc.sentence import Sentence
from pipeline_pkg.doc.tree import Constituent, Tree
from pipeline_pkg.doc.trivial import from_spans
from pipeline_pkg.doc.words import Vocabulary
from pipeline_pkg.grammar.base import ChartParser, Materials
from pipeline_pkg.grammar.layers.matching import Matcher

HEAD_INITIAL_BIAS = 20


class Merges(NamedTuple):
    """Each field is [batch, step, ...]."""

    positions: Tensor
    log_probabilities: Tensor
    left: Tensor
    right: Tensor


class VGNSL(ChartParser):
    """A parser that merges adjacent pairs. A word's vector is half frozen and half learnt."""

    normalises_images = True

    def __init__(self, experiment: Experiment, vocabulary: Vocabulary, seed: int) -> None:
        super().__init__(experiment, vocabulary, seed)
        half = experiment.model.dimensions
        # The last two rows are the marks around a caption.
        self.frozen = nn.Parameter(torch.zeros(self.word_count + 2, half), requires_grad=False)
        self.learnt = nn.Embedding(self.word_count + 2, half)
        nn.init.normal_(self.learnt.weight, std=half**-0.5)
        self.scorer = self.make_scorer(2 * half)

    def make_scorer(self, size: int) -> nn.Module:
        return nn.Sequential(nn.Linear(2 * size, 128), nn.ReLU(), nn.Linear(128, 1))

    def states(self, words: Tensor) -> Tensor:
        return words

    def pair_scores(self, left: Tensor, right: Tensor) -> Tensor:
        return self.scorer(torch.cat([left, right], -1))[..., 0]

    def combine(self, left: Tensor, right: Tensor) -> Tensor:
        return normalize(left + right, dim=-1)

    def start_from(self, materials: Materials) -> None:
        self.frozen.data[:-2] = normalize(materials.vectors[: self.word_count])
        self.matcher = Matcher(materials, 2 * self.frozen.shape[1], self.normalises_images)

    def loss(self, sentences: Sequence[Sentence], progress: float) -> tuple[Tensor, Tensor]:
        merges = self._merge(sentences)
        spans = [normalize(merges.left + merges.right, dim=-1), merges.left, merges.right]
        abstract, concrete = self.matcher(sentences, torch.cat(spans, 1))
        reward = concrete.chunk(3, 1)[0] / (1 + HEAD_INITIAL_BIAS * abstract.chunk(3, 1)[2])
        loss = abstract.sum(1) - (reward.detach() * merges.log_probabilities).sum(1)
        return loss, torch.zeros_like(loss)

    @torch.no_grad()
    def best_derivations(self, sentences: Sequence[Sentence], priors: bool) -> list[Tree]:
        n, parses = len(sentences[0].words), []
        for positions in self._merge(sentences).positions.tolist():
            edges, nodes = [0, *range(n + 1), n], []
            for position in positions:
                del edges[position + 1]
                nodes.append(Constituent(edges[position], edges[position + 1]))
            parses.append(from_spans(nodes, n))
        return parses

    def _merge(self, sentences: Sequence[Sentence]) -> Merges:
        """Sample the merges in training, and take the best ones otherwise."""
        ids = nn.functional.pad(self.ids(sentences), (1, 1), value=self.word_count)
        ids[:, -1] += 1
        meanings = normalize(torch.cat([self.frozen[ids], self.learnt(ids)], -1), dim=-1)
        states, steps = self.states(meanings), []
        batch = torch.arange(len(ids), device=ids.device)
        for pairs in range(ids.shape[1] - 1, 0, -1):
            scores = self.pair_scores(states[:, :-1], states[:, 1:]).log_softmax(-1)
            at = scores.exp().multinomial(1)[:, 0] if self.training else scores.argmax(-1)
            left, right = meanings[batch, at], meanings[batch, at + 1]
            steps.append((at, scores[batch, at], left, right))
            state = self.combine(states[batch, at], states[batch, at + 1])
            offset = (torch.arange(pairs, device=ids.device) - at[:, None])[..., None]
            meanings = _replace_pair(meanings, normalize(left + right), offset)
            states = _replace_pair(states, state, offset)
        return Merges._make(torch.stack(column, 1) for column in zip(*steps, strict=True))


def _replace_pair(row: Tensor, merged: Tensor, offset: Tensor) -> Tensor:
    return torch.where(
        offset == 0, merged[:, None], torch.where(offset < 0, row[:, :-1], row[:, 1:])
    )
