"""Parsers: a grammar under priors, or an average of several."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import torch
from torch import Tensor

from pipeline_pkg.charts import chart, decoders
from pipeline_pkg.charts.scores import Grammar, Marginals, Potentials
from pipeline_pkg.data.parse import Parse
from pipeline_pkg.data.settings import MAX_WORDS, Decoder, Experiment, Parsing, Predicts
from pipeline_pkg.data.trivial import from_spans
from pipeline_pkg.data.words import Vocabulary
from pipeline_pkg.errors import InputError
from pipeline_pkg.grounding.sentence import Sentence
from pipeline_pkg.models.batches import by_length
from pipeline_pkg.models.network import Network
from pipeline_pkg.priors.evidence import Evidence
from pipeline_pkg.priors.potentials import potentials
from pipeline_pkg.priors.statistics import Statistics


class Parser(Protocol):
    """The methods take sentences of one length, from 2 to MAX_WORDS."""

    @property
    def defaults(self) -> Parsing: ...

    @property
    def predicts(self) -> Predicts: ...

    def marginals(self, sentences: Sequence[Sentence], priors: bool) -> Marginals: ...

    def best_derivations(self, sentences: Sequence[Sentence], priors: bool) -> list[Parse]: ...


@dataclass
class LexicalisedParser:
    experiment: Experiment
    vocabulary: Vocabulary
    network: Network | None  # None scores every tree alike, which leaves the priors alone
    statistics: Statistics | None = None

    @property
    def defaults(self) -> Parsing:
        return self.experiment.parsing

    @property
    def predicts(self) -> Predicts:
        return self.experiment.model.predicts

    def loss(
        self,
        sentences: Sequence[Sentence],
        progress: float,
        teacher: Parser | None = None,
        log_partition: chart.Implementation[Tensor] = chart.log_partition,
    ) -> tuple[Tensor, Tensor]:
        """Return the negative ELBO under the priors, with one sample of z, and its KL term."""
        grammar, priors, kl = self.scores(sentences, progress, teacher)
        return kl - log_partition(grammar, priors), kl

    def scores(
        self, sentences: Sequence[Sentence], progress: float | None, teacher: Parser | None = None
    ) -> tuple[Grammar, Potentials, Tensor]:
        """Return rule scores, priors and KL terms.

        `progress` is the share of training that is done, or None for no priors at all.
        """
        ids = torch.tensor([self.vocabulary.encode(sentence.words) for sentence in sentences])
        if self.network is None:
            grammar, kl = Grammar.uniform(*ids.shape), torch.zeros(len(ids))
        else:
            grammar, kl = self.network(ids.to(self.network.words.device))
        if progress is None:
            return grammar, Potentials.zeros(grammar.root), kl
        lesson = teacher.marginals(sentences, teacher.defaults.priors) if teacher else ()
        taught = [part.cpu().numpy() for part in lesson]
        if not self.experiment.model.ratings:
            sentences = [s._replace(concreteness=[0.0] * len(s.words)) for s in sentences]
        evidence = Evidence(sentences, ids.numpy(), self.statistics, taught)
        parts = potentials(self.experiment.priors, evidence, progress)
        return grammar, Potentials._make(part.to(grammar.root) for part in parts), kl

    @torch.no_grad()
    def marginals(self, sentences: Sequence[Sentence], priors: bool) -> Marginals:
        return chart.marginals(*self.scores(sentences, 1.0 if priors else None)[:2])

    @torch.no_grad()
    def best_derivations(self, sentences: Sequence[Sentence], priors: bool) -> list[Parse]:
        return decoders.viterbi(*self.scores(sentences, 1.0 if priors else None)[:2])

    @torch.no_grad()
    def log_likelihood(self, sentences: Sequence[Sentence]) -> float:
        """Return the bound for each word under the grammar alone, with z at its mean."""
        total = 0.0
        for indices in by_length(sentences):
            grammar, neutral, kl = self.scores([sentences[index] for index in indices], None)
            total += (chart.log_partition(grammar, neutral) - kl).sum().item()
        return total / sum(len(sentence.words) for sentence in sentences)


@dataclass
class Ensemble:
    members: list[Parser]
    defaults: Parsing

    @property
    def predicts(self) -> Predicts:
        return self.members[0].predicts

    def marginals(self, sentences: Sequence[Sentence], priors: bool) -> Marginals:
        each = [member.marginals(sentences, priors) for member in self.members]
        return Marginals._make(torch.stack(parts).mean(0) for parts in zip(*each, strict=True))

    def best_derivations(self, sentences: Sequence[Sentence], priors: bool) -> list[Parse]:
        raise InputError("An ensemble has no single best derivation. Decode with joint or mbr.")


def parse(
    parser: Parser,
    sentences: Sequence[Sentence],
    decoder: Decoder | None = None,
    priors: bool | None = None,
) -> list[Parse]:
    """Parse sentences of any lengths, in order. Unset options take the parser's defaults."""
    decoder = decoder or parser.defaults.decoder
    priors = parser.defaults.priors if priors is None else priors
    parses: dict[int, Parse] = {}
    for indices in by_length(sentences):
        batch = [sentences[index] for index in indices]
        length = len(batch[0].words)
        if not 2 <= length <= MAX_WORDS:
            found = [Parse.flat(length)] * len(batch)
        elif decoder == "viterbi":
            found = parser.best_derivations(batch, priors)
        elif parser.predicts != "both":
            # The half that the model does not predict has to fit the half that it does.
            trees = decoders.joint(parser.marginals(batch, priors))
            found = [_only(parser.predicts, tree) for tree in trees]
        else:
            decode = decoders.joint if decoder == "joint" else decoders.minimum_risk
            found = decode(parser.marginals(batch, priors))
        parses.update(zip(indices, found, strict=True))
    return [parses[index] for index in range(len(sentences))]


def _only(predicts: Predicts, tree: Parse) -> Parse:
    """Drop the posteriors that the model has no opinion on."""
    if predicts == "dependencies":
        nodes = [node._replace(probability=None) for node in tree.constituents]
        return Parse(nodes, tree.heads, tree.head_probabilities)
    return from_spans(tree.constituents, len(tree.heads))
