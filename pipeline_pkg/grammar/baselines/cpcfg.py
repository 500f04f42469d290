"""The compound PCFG of Kim et al. (2019)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from pipeline_pkg.base.hardware import upload
from pipeline_pkg.base.settings import Experiment
from pipeline_pkg.charts import pcfg
from pipeline_pkg.charts.posteriors import Posteriors
from pipeline_pkg.charts.prefixes import pcfg_prefixes
from pipeline_pkg.doc.sentence import Sentence
from pipeline_pkg.doc.tree import Constituent, Tree, symbol_labels
from pipeline_pkg.doc.trivial import from_spans
from pipeline_pkg.doc.words import Vocabulary
from pipeline_pkg.grammar.base import Materials
from pipeline_pkg.grammar.generative import GenerativeParser
from pipeline_pkg.grammar.layers.blocks import EXACT, Encoder, Residual, Shortcuts, leaning
from pipeline_pkg.grammar.layers.softmax import emissions
from pipeline_pkg.parser.base import by_length


class CompoundPCFG(GenerativeParser):
    scores_words = True

    def __init__(self, experiment: Experiment, vocabulary: Vocabulary, seed: int) -> None:
        super().__init__(experiment, vocabulary, seed)
        model = experiment.model
        size, self.latent = model.dimensions, model.latent_dimensions
        self.symbols = model.nonterminals + model.preterminals
        self.start = nn.Parameter(torch.empty(1, size))
        self.parents = nn.Parameter(torch.empty(model.nonterminals, size))
        self.emitters = nn.Parameter(torch.empty(model.preterminals, size))
        self.words = nn.Embedding(self.word_count, size)
        self.encoder = Encoder(size, model.encoder_dimensions, self.latent) if self.latent else None

        def residual_network() -> nn.Sequential:
            return nn.Sequential(
                nn.Linear(size + self.latent, size), Residual(size), Residual(size)
            )

        self.root = residual_network().append(nn.Linear(size, model.nonterminals))
        self.emission, self.output = residual_network(), nn.Linear(size, self.word_count)
        self.binary = nn.Linear(size + self.latent, self.symbols**2)
        for parameter in self.parameters():
            if parameter.dim() > 1:
                nn.init.xavier_uniform_(parameter)
        # Nearly uniform rules would take most of a laptop's budget to tell the symbols apart.
        nn.init.normal_(self.parents)
        nn.init.normal_(self.binary.weight[:, :size], std=size**-0.5)

    def start_from(self, materials: Materials) -> None:
        """Start from the same word vectors and clusters as the L-PCFG, for a fair match."""
        vectors, size = materials.vectors[: self.word_count], self.words.embedding_dim
        self.words.weight.data.copy_(vectors)
        self.output.weight.data.copy_(vectors)
        self.output.bias.data.copy_(materials.counts[: self.word_count].clamp(min=1).log())
        self.emitters.data.copy_(materials.centroids)
        self.emission.get_parameter("0.weight").data[:, :size] = torch.eye(size)
        self.binary.bias.data += leaning(len(self.parents), self.symbols, materials.lean).flatten()
        if self.experiment.training.latent_from:
            for name in ("root.0", "emission.0", "binary"):
                self.get_parameter(f"{name}.weight").data[:, size:] = 0

    def rules(
        self, sentences: Sequence[Sentence], shortcuts: Shortcuts = EXACT
    ) -> tuple[pcfg.Rules, Tensor]:
        ids = self.ids_on_host(sentences)
        z, kl = self.start.new_zeros(1, self.latent), self.start.new_zeros(len(ids))
        if self.encoder is not None and not shortcuts.without_latent:
            z, kl = self.encoder(self.words(upload(ids, self.device)))
        return self._rules_for(ids, z, shortcuts), kl

    def _rules_for(self, ids: Tensor, z: Tensor, shortcuts: Shortcuts = EXACT) -> pcfg.Rules:
        def with_z(symbols: Tensor) -> Tensor:
            shape = len(z), len(symbols), -1
            return torch.cat([symbols.expand(shape), z[:, None].expand(shape)], -1)

        states, output = self.emission(with_z(self.emitters)), self.output
        by_parent, by_z = self.binary.weight.split([self.parents.shape[1], self.latent], 1)
        pairs = (self.symbols, self.symbols)
        return pcfg.Rules(
            root=self.root(with_z(self.start))[:, 0].log_softmax(-1).expand(len(ids), -1),
            by_parent=(self.parents @ by_parent.T + self.binary.bias)
            .softmax(-1)
            .unflatten(-1, pairs),
            by_sentence=(z @ by_z.T).softmax(-1).expand(len(ids), -1).unflatten(-1, pairs),
            emission=emissions(states, output.weight, output.bias, ids, shortcuts.sampled_words),
        )

    def loss(self, sentences: Sequence[Sentence], progress: float) -> tuple[Tensor, Tensor]:
        rules, kl = self.rules(sentences, self.shortcuts(progress))
        return kl - pcfg.inside(rules), kl

    def log_probabilities(self, sentences: Sequence[Sentence]) -> Tensor:
        rules, kl = self.rules(sentences)
        return pcfg.inside(rules) - kl

    @torch.no_grad()
    def marginals(self, sentences: Sequence[Sentence], priors: bool) -> Posteriors:
        spans = pcfg.span_marginals(self.rules(sentences)[0])[1].sum(-1)
        return Posteriors(torch.zeros_like(spans[:, 0]), spans, torch.zeros_like(spans))

    def best_derivations(self, sentences: Sequence[Sentence], priors: bool) -> list[Tree]:
        rules, n = self.rules(sentences)[0], len(sentences[0].words)
        labels = symbol_labels(len(self.parents), self.symbols)
        forests = (
            pcfg.PCFGForest(rules.root[at], rules.binary(at), rules.emission[at], best=True)
            for at in range(len(sentences))
        )
        trees = (forest.best().nodes or [] for forest in forests)
        return [from_spans((Constituent(i, j + 1, labels[s]) for i, j, s in t), n) for t in trees]

    def prefix_probabilities(self, sentences: Sequence[Sentence], z: Tensor) -> list[Tensor]:
        found: dict[int, Tensor] = {}
        for indices in by_length(sentences):
            rules = self._rules_for(self.ids_on_host([sentences[at] for at in indices]), z[None])
            for row, at in enumerate(indices):
                parts = rules.root[row], rules.binary(row), rules.emission[row]
                found[at] = pcfg_prefixes(*(part.cpu().double() for part in parts))
        return [found[at] for at in range(len(sentences))]
