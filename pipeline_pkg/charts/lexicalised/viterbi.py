"""The best derivation of the L-PCFG."""

from functools import partial

import numpy as np
import torch
from torch import Tensor

from pipeline_pkg.base.threads import team
from pipeline_pkg.charts.forest import FORBIDDEN, Derivation
from pipeline_pkg.charts.lexicalised.kernels.lanes import padded
from pipeline_pkg.charts.lexicalised.kernels.viterbi import best_derivation
from pipeline_pkg.charts.lexicalised.native import as_array, pad_to
from pipeline_pkg.charts.lexicalised.scores import Grammar, Potentials
from pipeline_pkg.doc.tree import Constituent, Tree, heads_of, symbol_labels


def viterbi(grammar: Grammar, potentials: Potentials, only_maximal: bool = False) -> list[Tree]:
    labels = symbol_labels(grammar.root.shape[-1], grammar.emission.shape[-1])
    return [
        Tree([Constituent(i, j + 1, labels[symbol]) for i, j, symbol in nodes or ()], heads or [])
        for _, heads, nodes in best_derivations(grammar, potentials, only_maximal)
    ]


@torch.no_grad()
def best_derivations(
    grammar: Grammar, potentials: Potentials, only_maximal: bool = False
) -> list[Derivation]:
    """Return each sentence's.

    With `only_maximal`, a span has its score only where it is the largest that its head has.
    """
    batch, n, nonterminals = grammar.root.shape
    potentials = potentials.finite()
    maximal = torch.zeros_like(potentials.span)
    if only_maximal:
        is_phrase = maximal.new_ones(n, n).triu(1)[..., None]
        potentials, maximal = potentials._replace(span=maximal), potentials.span * is_phrase
    by_word, by_parent = grammar.word_logits.log_softmax(-1), grammar.parent_logits.log_softmax(-1)
    weight = grammar.head_child - _log_normaliser(by_word, by_parent)
    tensors = [
        pad_to(weight.clamp(min=FORBIDDEN).permute(0, 2, 3, 1), padded(nonterminals)),
        by_word,
        pad_to(by_parent.permute(1, 2, 3, 0), padded(nonterminals)),
        grammar.rows,
        grammar.root + (potentials.root + maximal[:, 0, -1])[..., None],
        grammar.emission.clamp(min=FORBIDDEN),
        *potentials[1:],
        maximal,
    ]
    nodes, totals = np.empty((batch, 2 * n - 1, 4), np.int64), np.empty(batch)
    team().share(partial(best_derivation, *map(as_array, tensors), nodes, totals), batch)
    return [
        Derivation(total, heads_of(tree, n), [(i, j, symbol) for i, j, _, symbol in tree])
        for total, tree in zip(totals.tolist(), nodes.tolist(), strict=True)
    ]


def _log_normaliser(by_word: Tensor, by_parent: Tensor) -> Tensor:
    """Sum the two dependent factors over C, as [row, A, side, B]."""
    sums = torch.einsum("rsbc,asbc->rasb", by_word.exp(), by_parent.exp())
    logs = sums.log()
    # Sums that are near underflow are done again in log space.
    row, a, side, b = (sums < 1e-30).nonzero(as_tuple=True)
    logs[row, a, side, b] = (by_word[row, side, b] + by_parent[a, side, b]).logsumexp(-1)
    return logs
