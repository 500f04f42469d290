"""A lexicalised grammar under priors."""

from collections.abc import Callable, Sequence
from functools import cached_property

import torch
from torch import Tensor, nn

from pipeline_pkg.charts.lexicalised import chart
from pipeline_pkg.charts.lexicalised.scores import Grammar, Potentials
from pipeline_pkg.charts.lexicalised.viterbi import viterbi
from pipeline_pkg.charts.posteriors import Posteriors
from pipeline_pkg.core.parse import Parse
from pipeline_pkg.core.sentence import Sentence
from pipeline_pkg.core.settings import Experiment
from pipeline_pkg.core.words import Vocabulary
from pipeline_pkg.models.lpcfg.network import Network
from pipeline_pkg.models.parser import Materials, Parser
from pipeline_pkg.priors.catalogue import tables_for
from pipeline_pkg.priors.evidence import Evidence
from pipeline_pkg.priors.potentials import potentials
from pipeline_pkg.priors.statistics import Statistics


class Model(Parser):
    def __init__(self, experiment: Experiment, vocabulary: Vocabulary, seed: int) -> None:
        super().__init__(experiment, vocabulary, seed)
        # None scores every tree alike, which leaves the priors alone.
        self.grammar = (
            Network(experiment.model, len(vocabulary)) if experiment.model.grammar else None
        )
        self.log_partition: chart.Implementation[Tensor] = chart.log_partition
        self._teacher: Callable[[Sequence[Sentence]], Posteriors] | None = None

    @property
    def network(self) -> nn.Module:
        return self.grammar or self

    @cached_property
    def statistics(self) -> Statistics | None:
        needed = tables_for(self.experiment.priors)
        return Statistics.read(self.files["statistics"]) if "statistics" in needed else None

    def start_from(self, materials: Materials) -> None:
        self._teacher = materials.teacher
        if self.grammar:
            self.grammar.start_from(materials.vectors, materials.centroids, materials.counts)

    def loss(self, sentences: Sequence[Sentence], progress: float) -> tuple[Tensor, Tensor]:
        """Return the negative ELBO under the priors, with one sample of z, and its KL term."""
        lesson = self._teacher(sentences) if self._teacher else ()
        grammar, priors, kl = self.scores(sentences, progress, lesson)
        return kl - self.log_partition(grammar, priors), kl

    def log_probabilities(self, sentences: Sequence[Sentence]) -> Tensor:
        grammar, neutral, kl = self.scores(sentences, None)
        return chart.log_partition(grammar, neutral) - kl

    @torch.no_grad()
    def marginals(self, sentences: Sequence[Sentence], priors: bool) -> Posteriors:
        return chart.marginals(*self.scores(sentences, 1.0 if priors else None)[:2])

    def best_derivations(self, sentences: Sequence[Sentence], priors: bool) -> list[Parse]:
        return viterbi(*self.scores(sentences, 1.0 if priors else None)[:2])

    def scores(
        self, sentences: Sequence[Sentence], progress: float | None, lesson: Sequence[Tensor] = ()
    ) -> tuple[Grammar, Potentials, Tensor]:
        """Return rule scores, priors and KL terms.

        `progress` is the share of training that is done, or None for no priors at all.
        """
        ids = torch.tensor([self.vocabulary.encode(sentence.words) for sentence in sentences])
        if self.grammar is None:
            grammar, kl = Grammar.uniform(*ids.shape), torch.zeros(len(ids))
        else:
            grammar, kl = self.grammar(ids.to(self.grammar.words.device))
        if progress is None:
            return grammar, Potentials.zeros(grammar.root), kl
        if not self.experiment.model.ratings:
            sentences = [s._replace(concreteness=[0.0] * len(s.words)) for s in sentences]
        taught = [part.cpu().numpy() for part in lesson]
        evidence = Evidence(self.with_cues(sentences), ids.numpy(), self.statistics, taught)
        parts = potentials(self.experiment.priors, evidence, progress)
        return grammar, Potentials._make(part.to(grammar.root) for part in parts), kl
