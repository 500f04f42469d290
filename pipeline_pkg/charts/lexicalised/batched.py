"""The chart in torch, for a GPU: twice differentiable, and with a fixed number of steps a width.

Like the kernel, it works in probability space with a log scale for each vector, sums a dependent's
head word out first, and multiplies by the rules' factors in turn. Words are kept apart from
phrases, so that most of the work is on nonterminals alone.
"""

from functools import partial
from math import log
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import pad

from pipeline_pkg.charts.forest import FORBIDDEN
from pipeline_pkg.charts.lexicalised.scores import (
    Grammar,
    Potentials,
    marginals_by_gradient,
)
from pipeline_pkg.charts.lexicalised.splits import Splits, cells_before, splits_of


class _Scaled(NamedTuple):
    vectors: Tensor  # [batch, ..., symbol]
    scales: Tensor  # [batch, ...]: the log of what they are to be multiplied by

    @classmethod
    def of_logs(cls, logs: Tensor) -> "_Scaled":
        top = logs.detach().amax(-1)
        return cls((logs - top[..., None]).exp(), top)

    def normalised(self) -> "_Scaled":
        top = self.vectors.detach().amax(-1).clamp(min=torch.finfo(self.vectors.dtype).tiny)
        return _Scaled(self.vectors / top[..., None], self.scales + top.log())

    def at(self, places: Tensor) -> "_Scaled":
        return _Scaled._make(_at(part, places) for part in self)

    def then(self, more: "_Scaled") -> "_Scaled":
        """Add a width's [batch, first, head] to a list."""
        pairs = zip(self, more, strict=True)
        return _Scaled._make(torch.cat([old, new.flatten(1, 2)], 1) for old, new in pairs)


class _Rules(NamedTuple):
    """The rules' factors, for one kind of head child B and one kind of dependent C."""

    by_word: Tensor  # [batch, head, side, B, C]
    by_parent: Tensor  # [side, B, C, A]
    weight: Tensor  # [batch, head, side, B, A]: P(side, B | A, word) over the factors' normaliser

    def hooks(self, dependents: Tensor, heads: Tensor) -> Tensor:
        """Sum C out of [batch, *heads, side, B, C], which gives [batch, *heads, side, B, A]."""
        products = dependents * _at(self.by_word, heads)
        return torch.einsum("...sbc,sbca->...sba", products, self.by_parent) * _at(
            self.weight, heads
        )


def log_partition(
    grammar: Grammar, potentials: Potentials, lengths: Tensor | None = None
) -> Tensor:
    """Return the log of the summed scores of each sentence's trees, as [batch].

    With `lengths`, each sentence ends there, and any finite scores may follow it.
    Takes O(n^4 NT^2 + n^3 NT^3) time, and O(n^4 NT + n^3 NT^2) memory.
    """
    batch, n, count = grammar.root.shape
    potentials, emission = potentials.finite(), grammar.emission.clamp(min=FORBIDDEN)
    phrase_phrase, phrase_word, word_phrase, word_word = _rules(grammar)
    as_heads, words = map(_Scaled.of_logs, emission.tensor_split([count], -1))
    positions = torch.arange(n, device=emission.device)
    # [batch, head, word and side, B, A]: each word as the dependent of a phrase
    word_hooks = phrase_word.hooks(words.vectors[:, None, :, None, None], positions[:, None])
    word_hooks = word_hooks.flatten(1, 3)

    # A word has no nonterminal, so only its scale counts in these lists.
    cells = _Scaled(emission.new_zeros(batch, n, count), emission.new_zeros(batch, n))
    attached = (words.scales[..., None] + potentials.arc.mT).flatten(1)
    dependents = _Scaled(emission.new_zeros(batch, n * n, count), attached)
    for width, splits in enumerate(splits_of(n, emission.device), 2):
        # [batch, first, head - first, split, symbol]
        child, dependent = cells.at(splits.child), dependents.at(splits.dependent)
        attachment = _at(potentials.dependent.flatten(1), splits.attachment)
        shares, top = _Scaled.of_logs(child.scales + dependent.scales + attachment)
        if width == 2:
            sisters = _at(words.vectors, splits.heads.flip(1)) * shares
            vectors = _of_bare_heads(word_word, sisters, splits)
        else:
            sisters = _ends(dependent.vectors) * _ends(shares[..., None])
            vectors = _of_bare_heads(word_phrase, sisters, splits)
            vectors = vectors + _of_phrases(
                phrase_phrase, word_hooks, child, dependent, shares, splits
            )
        span = potentials.span.diagonal(width - 1, 1, 2).mT
        span = span.gather(2, splits.heads.expand(batch, -1, -1))
        built = _Scaled(vectors, top + span).normalised()
        cells = cells.then(built)
        if width < n:
            dependents = dependents.then(_as_dependents(built, as_heads, potentials.arc, splits))
    lengths = positions.new_full((batch,), n) if lengths is None else lengths
    return _at_the_root(cells, grammar.root + potentials.root[..., None], lengths[:, None])


part_marginals = partial(marginals_by_gradient, log_partition)


def peak_bytes(n: int, nonterminals: int, symbols: int) -> int:
    """Return about the most that a sentence takes, with its gradient. The factors are measured."""
    cells = n**3 * nonterminals * (n // 2 + 2 * nonterminals)
    return 4 * (cells + 8 * n * n * nonterminals * symbols + 16 * n * symbols**2)


def _rules(grammar: Grammar) -> list[_Rules]:
    """Cut the factors by whether B, and then C, is a nonterminal or a preterminal."""
    # Finding out whether any is too small would stop the GPU. Three of these still multiply.
    least, cut = log(torch.finfo(grammar.root.dtype).tiny) / 3, [grammar.root.shape[-1]]
    _, _, head_child, by_word, by_parent, rows = grammar.softened(least)
    by_word, by_parent = by_word.exp(), by_parent.exp().permute(1, 2, 3, 0)
    normaliser = torch.einsum("rsbc,sbca->rsba", by_word, by_parent)
    weight = (head_child.permute(0, 2, 3, 1) - normaliser.log()).exp()
    by_word, weight = (_at(table[None], rows)[0] for table in (by_word, weight))
    return [
        _Rules(word.contiguous(), parent.contiguous(), head_children.contiguous())
        for words, parents, head_children in zip(
            by_word.tensor_split(cut, 3),
            by_parent.tensor_split(cut, 1),
            weight.tensor_split(cut, 3),
            strict=True,
        )
        for word, parent in zip(
            words.tensor_split(cut, 4), parents.tensor_split(cut, 2), strict=True
        )
    ]


def _at(table: Tensor, places: Tensor) -> Tensor:
    """Index the second axis. The gradient of `table[:, places]` would be slower."""
    return table.index_select(1, places.flatten()).unflatten(1, places.shape)


def _ends(by_split: Tensor) -> Tensor:
    """Of [batch, first, head - first, split, ...], take where the head is a child by itself."""
    return torch.stack([by_split[:, :, 0, 0], by_split[:, :, -1, -1]], 2)


def _of_bare_heads(rules: _Rules, sisters: Tensor, splits: Splits) -> Tensor:
    """Build cells from a span's first or last word, and the rest as [batch, first, 2, C]."""
    # Flipped, so that the head that is last, with a dependent before it, comes first
    sisters, width = sisters.flip(2)[..., None, :], splits.heads.shape[1]
    heads = splits.heads[:, :: width - 1].flip(1)
    rows = rules._replace(by_word=rules.by_word.flatten(1, 2), weight=rules.weight.flatten(1, 2))
    hooks = rows.hooks(sisters, 2 * heads + torch.arange(2, device=heads.device)).sum(3)
    return torch.cat([pad(hooks[:, :, 1:], (0, 0, 0, width - 2)), hooks[:, :, :1]], 2)


def _of_phrases(
    rules: _Rules,
    word_hooks: Tensor,
    child: _Scaled,
    dependent: _Scaled,
    shares: Tensor,
    splits: Splits,
) -> Tensor:
    """Build cells whose head child is a phrase."""
    # [batch, first, head - first, side, split, B]
    children = (shares[:, :, :, None] * splits.side)[..., None] * child.vectors[:, :, :, None]
    # The splits are summed before the rules come in: [side and B, split] @ [split, C]
    pairs = children.mT.flatten(3, 4) @ dependent.vectors
    phrases = rules.hooks(pairs.unflatten(3, (2, -1)), splits.heads)
    beside_words = torch.stack([children[..., 0, 0, :], children[..., 1, -1, :]], 3)
    return (phrases + beside_words[..., None] * _at(word_hooks, splits.edge)).sum((3, 4))


def _as_dependents(cells: _Scaled, emission: _Scaled, arc: Tensor, splits: Splits) -> _Scaled:
    """Emit each span's head word and sum it out, as [batch, first, governor, C]."""
    words = emission.at(splits.heads)
    emitted = _Scaled(cells.vectors * words.vectors, cells.scales + words.scales).normalised()
    shares, top = _Scaled.of_logs(emitted.scales[:, :, None] + _at(arc.mT, splits.heads).mT)
    return _Scaled(shares @ emitted.vectors, top)


def _at_the_root(cells: _Scaled, root: Tensor, lengths: Tensor) -> Tensor:
    n, count = root.shape[1:]
    heads = torch.arange(n, device=root.device)
    places = cells_before(lengths, n) + heads.minimum(lengths - 1)
    whole = cells.vectors.gather(1, places[..., None].expand(-1, -1, count))
    tiny = torch.finfo(root.dtype).tiny
    logs = whole.clamp(min=tiny).log() + root + cells.scales.gather(1, places)[..., None]
    return logs.masked_fill((heads >= lengths)[..., None], -torch.inf).logsumexp((1, 2))
