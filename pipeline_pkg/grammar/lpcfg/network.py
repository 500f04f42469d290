"""The neural L-PCFG of Zhu et al. (2020): from words, and a latent z, to rule scores."""

from typing import Any

import torch
from torch import Tensor, nn

from pipeline_pkg.base.hardware import upload
from pipeline_pkg.base.settings import Architecture
from pipeline_pkg.charts.lexicalised.scores import Grammar
from pipeline_pkg.charts.prefixes import LexicalisedRules
from pipeline_pkg.grammar.layers.blocks import EXACT, Encoder, Residual, Shortcuts, leaning
from pipeline_pkg.grammar.layers.softmax import emissions


class Network(nn.Module):
    """A linear map of a concatenation is written as a sum of maps, each run once on its part."""

    def __init__(self, architecture: Architecture, vocabulary_size: int) -> None:
        super().__init__()
        size, latent = architecture.dimensions, architecture.latent_dimensions
        vocabulary_size = min(vocabulary_size, architecture.vocabulary_size or vocabulary_size)
        self.nonterminals, self.latent = architecture.nonterminals, latent
        self.symbols = symbols = architecture.nonterminals + architecture.preterminals

        self.words = nn.Parameter(torch.empty(vocabulary_size, size))
        self.word_bias = nn.Parameter(torch.zeros(vocabulary_size))
        self.start = nn.Parameter(torch.empty(1, size))
        self.emitters = nn.Parameter(torch.empty(symbols, size))
        self.parents = nn.Parameter(torch.empty(self.nonterminals, size))

        self.root = nn.Sequential(
            Residual(size), Residual(size), nn.Linear(size, self.nonterminals)
        )
        self.emission = nn.Sequential(Residual(size), Residual(size))
        self.head_from_word = nn.Linear(size + latent, size)
        self.head_from_parent = nn.Linear(size, size, bias=False)
        self.head_child = nn.Sequential(Residual(size), nn.Linear(size, 2 * symbols))
        self.dependent_from_word = nn.Linear(size + latent, 2 * symbols**2)
        self.dependent_from_parent = nn.Linear(size, 2 * symbols**2, bias=False)
        self.encoder = None
        if latent:
            self.encoder = Encoder(size, architecture.encoder_dimensions, latent)
            self.root_from_latent = nn.Linear(latent, size, bias=False)
            self.emission_from_latent = nn.Linear(latent, size, bias=False)
        for parameter in self.parameters():
            if parameter.dim() > 1:
                nn.init.xavier_uniform_(parameter)

    @torch.no_grad()
    def start_from(self, vectors: Tensor, centroids: Tensor, counts: Tensor) -> None:
        """Start words at their vectors and frequencies, and preterminals at word clusters."""
        known = len(self.words)
        self.words.copy_(vectors[:known])
        self.word_bias.copy_(counts[:known].clamp(min=1).log())
        self.word_bias[0] = (1 + counts[0] + counts[known:].sum()).log()
        self.emitters[self.nonterminals :] = centroids

    @torch.no_grad()
    def lean(self, amount: float) -> None:
        logits = leaning(self.nonterminals, self.symbols, amount)
        # [side, B, C]: a dependent before its head is the left child.
        logits = torch.stack([logits.T, logits])
        self.dependent_from_word.bias.add_(logits.flatten())
        self.head_child.get_parameter("1.bias").add_(logits.logsumexp(-1).flatten())

    @torch.no_grad()
    def silence_latent(self) -> None:
        self.root_from_latent.weight.zero_()
        self.emission_from_latent.weight.zero_()
        for layer in (self.head_from_word, self.dependent_from_word):
            layer.weight[:, -self.latent :] = 0

    def forward(self, ids: Tensor, shortcuts: Shortcuts = EXACT) -> tuple[Grammar, Tensor]:
        """Return the grammar for [batch, n] word ids on the host, and each sentence's KL term."""
        # Ids run from common words to rare ones, and those past this network's are unknown to it.
        ids, device = ids * (ids < len(self.words)), self.words.device
        distinct, rows = (upload(part, device) for part in ids.unique(return_inverse=True))
        heads = nn.functional.embedding(distinct, self.words)
        z, kl = heads.new_zeros(1, self.latent), heads.new_zeros(len(ids))
        if self.encoder is None or shortcuts.without_latent:
            heads = nn.functional.pad(heads, (0, self.latent))
        else:
            vectors = nn.functional.embedding(rows, heads)
            z, kl = self.encoder(vectors)
            heads = torch.cat([vectors, z[:, None].expand(-1, ids.shape[1], -1)], -1).flatten(0, 1)
            rows = torch.arange(ids.numel(), device=device).view_as(ids)

        roots, states = self._symbols(z)
        emission = emissions(states, self.words, self.word_bias, ids, shortcuts.sampled_words)
        root = roots[:, None] + emission[..., : self.nonterminals]
        return Grammar(root, emission, *self._rules(heads), rows), kl

    @torch.no_grad()
    def lexicon(self, z: Tensor) -> tuple[Tensor, Tensor]:
        """Return log P(A) at the root, and log P(word | symbol) as [symbol, word], for one z."""
        roots, states = self._symbols(z[None])
        return roots[0], (states[0] @ self.words.T + self.word_bias).log_softmax(-1)

    @torch.no_grad()
    def rules_of(self, word: int, z: Tensor) -> Tensor:
        """Return log P(side, B, C | A, word) for one z, as [A, side, B, C]."""
        head_child, by_word, by_parent = self._rules(torch.cat([self.words[word], z])[None])
        return head_child[0, ..., None] + (by_word + by_parent).log_softmax(-1)

    @torch.no_grad()
    def all_rules(self, z: Tensor) -> LexicalisedRules:
        heads = torch.cat([self.words, z.expand(len(self.words), -1)], -1)
        return LexicalisedRules._make(t.cpu() for t in [*self.lexicon(z), *self._rules(heads)])

    def _symbols(self, z: Tensor) -> tuple[Tensor, Tensor]:
        """Return the root's log probabilities and the emitting states, with a row for each z."""
        emitters, start = self.emitters[None], self.start
        if self.latent:
            emitters = emitters + self.emission_from_latent(z)[:, None]
            start = start + self.root_from_latent(z)
        return self.root(start).log_softmax(-1), self.emission(emitters)

    def _rules(self, heads: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        block: Any
        block, output = self.head_child
        hidden = block.of_sums(self.head_from_word(heads), self.head_from_parent(self.parents))
        pairs = (2, self.symbols, self.symbols)
        return (
            output(hidden).log_softmax(-1).unflatten(-1, (2, self.symbols)),
            self.dependent_from_word(heads).unflatten(-1, pairs),
            self.dependent_from_parent(self.parents).unflatten(-1, pairs),
        )
