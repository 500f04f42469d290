"""What a chart takes and what it returns.

The sentences of a batch have one length, `n`, of at least 2. Symbols are numbered with the NT
nonterminals first and the preterminals after them, K in all. `side` is where a dependent stands:
0 before its head, 1 after it. Spans are inclusive, from word `first` to word `last`.
"""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from pipeline_pkg.charts.forest import FORBIDDEN
from pipeline_pkg.charts.posteriors import Posteriors

# The least log probability of a softened rule factor
_SOFTENED = -30.0


class Grammar(NamedTuple):
    """Log scores of the rules A[head] -> B[head] C[dependent], in either order.

    Tables that depend on the head word have a row for each distinct word, or for each token.
    P(C | A, side, B, word) is the softmax over C of `word_logits + parent_logits`.
    """

    root: Tensor  # [batch, n, A]: log P(A) + log P(word | A)
    emission: Tensor  # [batch, n, C]: log P(word | C)
    head_child: Tensor  # [row, A, side, B]: log P(side, B | A, word)
    word_logits: Tensor  # [row, side, B, C]
    parent_logits: Tensor  # [A, side, B, C]
    rows: Tensor  # [batch, n]: each token's row

    @classmethod
    def uniform(cls, batch: int, n: int) -> "Grammar":
        """Return a grammar of two symbols, under which all lexicalised trees are equally likely."""
        shapes = [(batch, n, 1), (batch, n, 2), (1, 1, 2, 2), (1, 2, 2, 2), (1, 2, 2, 2)]
        return cls._make([*map(torch.zeros, shapes), torch.zeros(batch, n, dtype=torch.long)])

    def double(self) -> "Grammar":
        return Grammar._make([*(table.double() for table in self[:-1]), self.rows])

    def softened(self, least: float = _SOFTENED) -> "Grammar":
        """Raise the least likely rules' factors, so that products of them do not underflow."""
        logits = (table.log_softmax(-1) for table in (self.word_logits, self.parent_logits))
        tables = (table.clamp(min=least) for table in (self.head_child, *logits))
        return Grammar._make([self.root, self.emission, *tables, self.rows])

    def rule_tensor(self) -> Tensor:
        """Return log P(side, B, C | A, word) in full, as [batch, n, A, side, B, C]."""
        dependent = (self.word_logits[:, None] + self.parent_logits).log_softmax(-1)
        return (self.head_child[..., None] + dependent)[self.rows]


class Potentials(NamedTuple):
    """Log scores added to each tree that has the part. The parts' marginals have this form too."""

    root: Tensor  # [batch, head]
    span: Tensor  # [batch, first, last, head], for spans of two words or more
    arc: Tensor  # [batch, head, dependent word]
    # The last axis is 1 if the head has already taken a dependent on its other side.
    dependent: Tensor  # [batch, head, first, last, 2], for the dependent's whole span

    @classmethod
    def zeros(cls, like: Tensor) -> "Potentials":
        """Return neutral potentials for the batch of a [batch, n, ...] tensor."""
        batch, n = like.shape[:2]
        shapes = [(n,), (n, n, n), (n, n), (n, n, n, 2)]
        return cls(*(like.new_zeros(batch, *shape) for shape in shapes))

    def mirrored(self) -> "Potentials":
        """Return the potentials of the same sentences, read from last word to first."""
        return Potentials(
            self.root.flip(1),
            self.span.flip(1, 2, 3).transpose(1, 2),
            self.arc.flip(1, 2),
            self.dependent.flip(1, 2, 3).transpose(2, 3),
        )

    def posteriors(self) -> Posteriors:
        """Sum the parts' marginals down to those that are decoded."""
        return Posteriors(self.root, self.span.sum(-1), self.arc)

    def double(self) -> "Potentials":
        return Potentials._make(part.double() for part in self)

    def finite(self) -> "Potentials":
        return Potentials(*(torch.clamp(part, min=FORBIDDEN) for part in self))


def marginals_by_gradient(
    log_partition: Callable[..., Tensor], grammar: Grammar, potentials: Potentials, *more: Tensor
) -> Potentials:
    """Return each part's posterior, which is differentiable wherever gradients are on."""
    differentiable = torch.is_grad_enabled()
    with torch.enable_grad():
        probes = [torch.zeros_like(part, requires_grad=True) for part in potentials]
        probed = Potentials(*map(torch.add, potentials.finite(), probes))
        total = log_partition(grammar, probed, *more).sum()
        return Potentials(*torch.autograd.grad(total, probes, create_graph=differentiable))
