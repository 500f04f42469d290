"""A lexicalised grammar under priors."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from types import ModuleType
from typing import Any, Self

import torch
from torch import Tensor, nn

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.settings import Experiment
from pipeline_pkg.base.streaming import parts
from pipeline_pkg.charts.lexicalised import batched, chart
from pipeline_pkg.charts.lexicalised.scores import Grammar, Potentials
from pipeline_pkg.charts.lexicalised.viterbi import viterbi
from pipeline_pkg.charts.posteriors import Posteriors
from pipeline_pkg.charts.prefixes import LexicalisedPrefixes
from pipeline_pkg.doc.sentence import Sentence
from pipeline_pkg.doc.tree import Tree, symbol_labels
from pipeline_pkg.doc.usage import SIDES, Rule, Usage
from pipeline_pkg.doc.words import UNKNOWN, Vocabulary
from pipeline_pkg.grammar.base import Materials
from pipeline_pkg.grammar.generative import GenerativeParser
from pipeline_pkg.grammar.guided import GuidedParser
from pipeline_pkg.grammar.layers.blocks import EXACT, Shortcuts
from pipeline_pkg.grammar.lpcfg.counts import Counts, expected_counts, named
from pipeline_pkg.grammar.lpcfg.network import Network
from pipeline_pkg.grammar.lpcfg.sampling import samples
from pipeline_pkg.grammar.priors.catalogue import tables_for, term_of
from pipeline_pkg.grammar.priors.evidence import Evidence
from pipeline_pkg.grammar.priors.pauses import Pauses, mean_pausing, read_pauses
from pipeline_pkg.grammar.priors.potentials import potentials
from pipeline_pkg.grammar.priors.statistics import Statistics
from pipeline_pkg.parser.base import by_length
from pipeline_pkg.store.model import READER
from pipeline_pkg.store.outside import OutsideScores
from pipeline_pkg.store.usage import read_usage, write_usage

_USAGE, _KEPT_PHRASES = "usage.parquet", 10
# Each word keeps a number for every nonterminal and head word.
_PREFIX_WORDS = 500


class LexicalisedPCFG(GuidedParser, GenerativeParser):
    """The neural L-PCFG of Zhu et al. (2020), with priors. Some read the parser that guides it."""

    statistics: Statistics | None = None
    pauses: Sequence[Pauses] = ()
    outside: OutsideScores | None = None
    usage: Usage | None = None
    # Tests and the benchmark give a model `batched` or `reference` in its place.
    chart: ModuleType = chart

    def __init__(self, experiment: Experiment, vocabulary: Vocabulary, seed: int) -> None:
        super().__init__(experiment, vocabulary, seed)
        # None scores every tree alike, which leaves the priors alone.
        self.grammar = (
            Network(experiment.model, len(vocabulary)) if experiment.model.grammar else None
        )
        self._teacher: Callable[[Sequence[Sentence]], Posteriors] | None = None
        self._terms = {name: term_of(name) for name in experiment.priors}
        self.scores_words = self.grammar is not None

    @classmethod
    def new(
        cls, experiment: Experiment, files: Mapping[str, Path], language: str, seed: int
    ) -> Self:
        parser = super().new(experiment, files, language, seed)
        needed = tables_for(experiment.priors)
        folder = files["vocabulary"].parent
        if "statistics" in needed:
            parser.statistics = Statistics.read(
                files.get("statistics", folder / "statistics.parquet")
            )
        if "pauses" in needed:
            parser.pauses = read_pauses(files.get("pauses", folder / "pauses.parquet"))
        if "outside" in needed:
            parser.outside = OutsideScores(files.get("outside", folder / "outside.parquet"))
        if READER in needed:
            # Most grammars have no guide, and then need none of its libraries.
            from pipeline_pkg.parser.transfer import TransferParser

            parser.guide = TransferParser.load(files.get(READER, folder / READER))
            parser.limit = parser.guide.limit
        return parser

    @classmethod
    def load(cls, folder: Path, settings: dict[str, Any]) -> Self:
        parser = super().load(folder, settings)
        parser.usage = read_usage(folder / _USAGE) if (folder / _USAGE).is_file() else None
        return parser

    def save(self, folder: Path) -> dict[str, Any]:
        settings = super().save(folder)
        if self.usage:
            write_usage(folder / _USAGE, self.usage)
        return settings

    @property
    def network(self) -> nn.Module:
        return self.grammar or self

    def chart_bytes(self, length: int) -> int:
        sizes = (self.grammar.nonterminals, self.grammar.symbols) if self.grammar else (1, 2)
        return batched.peak_bytes(length, *sizes)

    def start_from(self, materials: Materials) -> None:
        self._teacher = materials.teacher
        if self.grammar:
            self.grammar.start_from(materials.vectors, materials.centroids, materials.counts)
            if materials.lean:
                self.grammar.lean(materials.lean)
            if self.has_latent and self.experiment.training.latent_from:
                self.grammar.silence_latent()

    def loss(self, sentences: Sequence[Sentence], progress: float) -> tuple[Tensor, Tensor]:
        """Return the negative ELBO under the priors, with one sample of z, and its KL term."""
        lesson = self._teacher(sentences) if self._teacher else ()
        grammar, priors, kl = self.scores(sentences, progress, lesson, self.shortcuts(progress))
        return kl - self.chart.log_partition(grammar, priors), kl

    def finish(self, sample: Callable[[], Sequence[Sentence]]) -> None:
        self.usage = self.count(sample())

    def log_probabilities(self, sentences: Sequence[Sentence]) -> Tensor:
        grammar, neutral, kl = self.scores(sentences, None)
        return self.chart.log_partition(grammar, neutral) - kl

    def prefix_probabilities(self, sentences: Sequence[Sentence], z: Tensor) -> list[Tensor]:
        prefixes = LexicalisedPrefixes(self._network.all_rules(z))
        ids = (self.ids_on_host([sentence])[0] for sentence in sentences)
        return [row for part in parts(ids, _PREFIX_WORDS, len) for row in prefixes(part)]

    @torch.no_grad()
    def marginals(self, sentences: Sequence[Sentence], priors: bool) -> Posteriors:
        grammar, potentials, _ = self.scores(sentences, 1.0 if priors else None)
        return self.chart.part_marginals(grammar, potentials).posteriors()

    def best_derivations(self, sentences: Sequence[Sentence], priors: bool) -> list[Tree]:
        return viterbi(*self.scores(sentences, 1.0 if priors else None)[:2])

    def scores(
        self,
        sentences: Sequence[Sentence],
        progress: float | None,
        lesson: Sequence[Tensor] = (),
        shortcuts: Shortcuts = EXACT,
    ) -> tuple[Grammar, Potentials, Tensor]:
        """Return rule scores, priors and KL terms.

        `progress` is the share of training that is done, or None for no priors at all.
        """
        ids = torch.tensor([self.vocabulary.encode(sentence.words) for sentence in sentences])
        if self.grammar is None:
            grammar, kl = Grammar.uniform(*ids.shape), torch.zeros(len(ids))
        else:
            grammar, kl = self.grammar(ids, shortcuts)
        if progress is None:
            return grammar, Potentials.zeros(grammar.root), kl
        if not (self.experiment.model.ratings and sentences[0].concreteness):
            sentences = [s._replace(concreteness=[0.0] * len(s.words)) for s in sentences]
        pausing = mean_pausing(self.pauses, sentences) if self.pauses else None
        evidence = Evidence(
            self._guided(sentences), ids.numpy(), self.statistics, lesson, self.outside, pausing
        )
        priors = potentials(self.experiment.priors, evidence, progress, grammar.root, self._terms)
        return grammar, priors, kl

    @torch.no_grad()
    def count(self, sentences: Sequence[Sentence]) -> Usage:
        """Count under the grammar alone, in sentences of 2 to MAX_WORDS words."""
        total = None
        for batch in ([sentences[index] for index in indices] for indices in by_length(sentences)):
            found = expected_counts(self.scores(batch, None)[0], self.ids(batch), self.word_count)
            total = Counts._make(map(torch.add, total, found)) if total else found
        if total is None:
            return Usage({}, {}, {}, {})
        phrases = {
            symbol: dict(covered.most_common(_KEPT_PHRASES))
            for symbol, covered in self.phrases(sentences, priors=False).items()
            if symbol in self._labels[: len(total.root)]
        }
        return named(total, self._labels, self.vocabulary.words)._replace(phrases=phrases)

    def samples(self, seed: int) -> Iterator[tuple[list[str], Tree]]:
        for ids, tree in samples(self._network, seed):
            yield [self.vocabulary.words[word] for word in ids], tree

    def rules_headed_by(self, word: str, usage: Usage) -> dict[Rule, float]:
        """Return each rule's share of the phrases that a word heads, with z at zero."""
        network, labels, [index] = self._network, self._labels, self.vocabulary.encode([word])
        if word != UNKNOWN and not 0 < index < self.word_count:
            raise InputError(f"The grammar does not know the word {word!r}. Try '{UNKNOWN}'.")
        z, parents = torch.zeros(network.latent), labels[: network.nonterminals]
        weights = torch.tensor([usage.words.get(a, {}).get(word, 0.0) for a in parents])
        if not weights.any():
            # It was not in the sentences that were counted.
            uses = torch.tensor([usage.uses(a) for a in parents])
            weights = uses * network.lexicon(z)[1][: len(parents), index].exp()
        shares = network.rules_of(index, z).exp() * (weights / weights.sum()).view(-1, 1, 1, 1)
        rules = map(Rule._make, product(parents, SIDES, labels, labels))
        return {
            r: share for r, share in zip(rules, shares.flatten().tolist(), strict=True) if share
        }

    @property
    def _network(self) -> Network:
        if self.grammar is None:
            raise ValueError("This model has no grammar.")
        return self.grammar

    @property
    def _labels(self) -> list[str]:
        return symbol_labels(self._network.nonterminals, self._network.symbols)
