"""From scores or marginals to parses."""

import numpy as np
import torch
from torch import Tensor

from pipeline_pkg.charts.kernels.best_tree import best_trees
from pipeline_pkg.charts.kernels.lanes import padded
from pipeline_pkg.charts.kernels.layout import Array
from pipeline_pkg.charts.kernels.viterbi import best_derivations
from pipeline_pkg.charts.native import as_array, pad_to
from pipeline_pkg.charts.scores import FORBIDDEN, Grammar, Marginals, Potentials
from pipeline_pkg.data.parse import ROOT, UNLABELLED, Constituent, Parse, heads_of


@torch.no_grad()
def viterbi(grammar: Grammar, potentials: Potentials) -> list[Parse]:
    """Return each sentence's best derivation, labelled N0, N1, ... and T0, T1, ..."""
    batch, n, nonterminals = grammar.root.shape
    potentials = potentials.finite()
    by_word, by_parent = grammar.word_logits.log_softmax(-1), grammar.parent_logits.log_softmax(-1)
    weight = grammar.head_child - _log_normaliser(by_word, by_parent)
    tensors = [
        pad_to(weight.clamp(min=FORBIDDEN).permute(0, 2, 3, 1), padded(nonterminals)),
        by_word,
        pad_to(by_parent.permute(1, 2, 3, 0), padded(nonterminals)),
        grammar.rows,
        grammar.root + potentials.root[..., None],
        grammar.emission.clamp(min=FORBIDDEN),
        *potentials[1:],
    ]
    nodes = np.empty((batch, 2 * n - 1, 4), np.int64)
    best_derivations(*map(as_array, tensors), nodes)
    labels = [f"N{a}" for a in range(nonterminals)]
    labels += [f"T{t}" for t in range(grammar.emission.shape[-1] - nonterminals)]
    return [
        Parse(
            [Constituent(i, j + 1, labels[symbol]) for i, j, _, symbol in tree], heads_of(tree, n)
        )
        for tree in nodes.tolist()
    ]


def minimum_risk(marginals: Marginals) -> list[Parse]:
    """Return the most expected spans and, apart from them, the most expected arcs."""
    root, span, arc = map(as_array, marginals)
    brackets = _best_trees(np.zeros_like(root), span, np.zeros_like(arc))
    return _parses(brackets, _best_trees(root, np.zeros_like(span), arc), root, span, arc)


def joint(marginals: Marginals) -> list[Parse]:
    """Return the one lexicalised tree with the most expected spans and arcs."""
    root, span, arc = map(as_array, marginals)
    trees = _best_trees(root, span, arc)
    return _parses(trees, trees, root, span, arc)


def _log_normaliser(by_word: Tensor, by_parent: Tensor) -> Tensor:
    """Sum the two dependent factors over C, as [row, A, side, B]."""
    sums = torch.einsum("rsbc,asbc->rasb", by_word.exp(), by_parent.exp())
    logs = sums.log()
    # Sums that are near underflow are done again in log space.
    row, a, side, b = (sums < 1e-30).nonzero(as_tuple=True)
    logs[row, a, side, b] = (by_word[row, side, b] + by_parent[a, side, b]).logsumexp(-1)
    return logs


def _best_trees(root: Array, span: Array, arc: Array) -> list[list[list[int]]]:
    nodes = np.empty((len(root), 2 * root.shape[1] - 1, 3), np.int64)
    best_trees(root, span, arc, nodes)
    return nodes.tolist()


def _parses(
    brackets: list[list[list[int]]],
    dependencies: list[list[list[int]]],
    root: Array,
    span: Array,
    arc: Array,
) -> list[Parse]:
    parses = []
    posteriors = (part.clip(0, 1).tolist() for part in (root, span, arc))
    for tree, headed, roots, spans, arcs in zip(brackets, dependencies, *posteriors, strict=True):
        heads = heads_of(headed, len(roots))
        nodes = [
            Constituent(i, j + 1, UNLABELLED, spans[i][j] if i < j else 1.0) for i, j, _ in tree
        ]
        certainty = [roots[d] if h == ROOT else arcs[h][d] for d, h in enumerate(heads)]
        parses.append(Parse(nodes, heads, certainty))
    return parses
