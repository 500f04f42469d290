"""Prefix probabilities (Jelinek and Lafferty 1991), from left to right as in Stolcke (1995).

At each place, a symbol is expected so many times to start there, after the words so far. That is
summed over all that may follow, and closed under taking left children.

Both functions return log probabilities [word + 1]: that a sentence starts with the words up to
each, and last that it is just those words.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from pipeline_pkg.charts.lexicalised.forest import LexicalisedForest
from pipeline_pkg.charts.lexicalised.scores import Grammar, Potentials
from pipeline_pkg.charts.pcfg import PCFGForest

# The rules of so many head words are written out at a time.
_HEAD_WORDS = 256
_LARGEST_LOG = 60


def pcfg_prefixes(root: Tensor, binary: Tensor, emission: Tensor) -> Tensor:
    """Take one sentence's log probabilities: [A], [A, B, C] and [word, T]."""
    forest, count, rules = PCFGForest(root, binary, emission, False), len(root), binary.exp()
    cells, left_child = torch.from_numpy(forest.cells), rules.sum(2)
    closure = torch.linalg.inv(torch.eye(count) - left_child[:, :count])
    # Each place's expectations are over the probability of the words before it.
    expected, logs = root.new_zeros(len(emission), count), root.new_zeros(len(emission) + 1)
    arriving = torch.cat([root.exp(), root.new_zeros(emission.shape[1])])
    for at, word in enumerate(emission):
        if at:
            done = _rescaled(cells[:at, at - 1], logs[: at + 1])
            arriving = torch.einsum("ab,abc->c", expected[:at].T @ done, rules)
        expected[at] = arriving[:count] @ closure
        tags = arriving[count:] + expected[at] @ left_child[:, count:]
        logs[at + 1] = logs[at] + (tags.log() + word).logsumexp(0)
    return torch.cat([logs[1:], torch.from_numpy(forest.ways(forest.top)).logsumexp(0, True)])


class LexicalisedRules(NamedTuple):
    """A whole L-PCFG, as logs. The rules' factors are those of `Grammar`, with a row a word."""

    root: Tensor  # [A]
    emission: Tensor  # [symbol, word]
    head_child: Tensor
    word_logits: Tensor
    parent_logits: Tensor

    def of_sentence(self, ids: Tensor) -> Grammar:
        emission = self.emission.T[ids][None]
        tables = self.head_child[ids], self.word_logits[ids], self.parent_logits
        root = self.root + emission[..., : len(self.root)]
        return Grammar(root, emission, *tables, torch.arange(len(ids))[None])

    def on_side(self, side: int, words: Tensor) -> Tensor:
        """Return probabilities [word, A, B, C]."""
        logits = self.word_logits[words, side, None] + self.parent_logits[:, side]
        return self.head_child[words, :, side, :, None].exp() * logits.softmax(-1)


class LexicalisedPrefixes:
    """A phrase may start before its head word, so every word of the vocabulary is expected."""

    def __init__(self, rules: LexicalisedRules) -> None:
        self._rules, count = rules, len(rules.root)
        self._chunks = torch.arange(rules.emission.shape[1]).split(_HEAD_WORDS)
        self._emission = rules.emission.T.exp()
        # [word, A, symbol]: a left child that keeps the head word, or that is a dependent
        self._keeps = rules.head_child[:, :, 1].exp()
        self._governs = torch.cat([rules.on_side(0, words).sum(2) for words in self._chunks])
        self._same_head = torch.linalg.inv(torch.eye(count) - self._keeps[..., :count])
        leads_to = self._same_head @ self._governs[..., :count]
        again = torch.einsum("wa,wac->ac", self._emission[:, :count], leads_to)
        self._new_heads = torch.linalg.inv(torch.eye(count) - again)

    def __call__(self, sentences: Sequence[Tensor]) -> list[Tensor]:
        """Take each sentence's word ids. They go on together, to share the work on the rules."""
        rules, count, size = self._rules, len(self._rules.root), self._emission.shape
        forests = [
            LexicalisedForest(grammar, Potentials.zeros(grammar.root), 0, best=False)
            for grammar in map(rules.of_sentence, sentences)
        ]
        expected = [rules.root.new_zeros(len(ids), size[0], count) for ids in sentences]
        logs = [torch.zeros(len(ids) + 1, dtype=torch.float64) for ids in sentences]
        for at in range(max(map(len, sentences))):
            going = [s for s, ids in enumerate(sentences) if at < len(ids)]
            with_heads = rules.root.new_zeros(len(going), *size)
            if at:
                done = [_rescaled(forests[s].dependents[:at, at - 1, 0], logs[s]) for s in going]
                with_heads = self._after_dependents([expected[s][:at] for s in going], done)
            for s, headed in zip(going, with_heads, strict=True):
                arriving = torch.cat([rules.root.exp(), rules.root.new_zeros(size[1] - count)])
                if at:
                    done_heads = _rescaled(forests[s].cells[:at, at - 1, :at], logs[s])
                    arriving = self._after_heads(sentences[s][:at], expected[s][:at], done_heads)
                expected[s][at], chance = self._closed(headed, arriving, sentences[s][at])
                logs[s][at + 1] = logs[s][at] + chance.log()
        wholes = (torch.from_numpy(f.ways(f.top)).flatten().logsumexp(0, True) for f in forests)
        return [torch.cat([row[1:], whole]) for row, whole in zip(logs, wholes, strict=True)]

    def _after_dependents(self, expected: list[Tensor], done: list[Tensor]) -> Tensor:
        """Return [sentence, word, B]: the head children that follow a finished dependent."""
        found, finished = [], torch.stack(done).to(expected[0])
        for words in self._chunks:
            parents = torch.stack([each[:, words] for each in expected])
            pairs = torch.einsum("sjwa,sjc->wsac", parents, finished)
            found.append(torch.einsum("wsac,wabc->swb", pairs, self._rules.on_side(0, words)))
        return torch.cat(found, 1)

    def _after_heads(self, ids: Tensor, expected: Tensor, done: Tensor) -> Tensor:
        """Return [C]: the dependents that follow a finished head child."""
        pairs = torch.einsum("jha,jhb->hab", expected[:, ids], done.to(expected))
        return torch.einsum("hab,habc->c", pairs, self._rules.on_side(1, ids))

    def _closed(self, headed: Tensor, arriving: Tensor, word: Tensor) -> tuple[Tensor, Tensor]:
        """Return the expected nonterminals [word, A], and the probability that `word` is next."""
        count = len(self._new_heads)

        def below(parents: Tensor) -> Tensor:
            return (parents[:, None, :count] @ self._same_head)[:, 0]

        def governed(parents: Tensor) -> Tensor:
            return arriving + parents.flatten() @ self._governs.flatten(0, 1)

        dependents = governed(below(headed))[:count] @ self._new_heads
        phrases = below(headed[:, :count] + dependents * self._emission[:, :count])
        tags = headed[word] + governed(phrases) * self._emission[word]
        return phrases, (tags + phrases[word] @ self._keeps[word])[count:].sum()


def _rescaled(spans: Tensor, prefixes: Tensor) -> Tensor:
    """Take log scores [first, ...] of spans that end at one word, from each start's scale."""
    shifts = prefixes[: len(spans)] - prefixes[len(spans)]
    return (spans + shifts.view(-1, *[1] * (spans.dim() - 1))).clamp(max=_LARGEST_LOG).exp()
