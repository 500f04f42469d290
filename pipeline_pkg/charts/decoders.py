"""From posteriors to parses."""

from collections.abc import Sequence

import numpy as np

from pipeline_pkg.charts.crossing import with_crossings
from pipeline_pkg.charts.eisner import best_heads, best_phrases
from pipeline_pkg.charts.lexicalised.kernels.best_tree import best_trees
from pipeline_pkg.charts.lexicalised.kernels.layout import Array
from pipeline_pkg.charts.lexicalised.native import as_array
from pipeline_pkg.charts.posteriors import Posteriors
from pipeline_pkg.doc.tree import (
    ROOT,
    UNLABELLED,
    Tree,
    column_of,
    constituent,
    heads_of,
)

# For each sentence, its nodes in preorder, as first word, last word and head
_Trees = Sequence[Sequence[Sequence[int]]]


def minimum_risk(marginals: Posteriors) -> list[Tree]:
    """Return the most expected spans and, apart from them, the most expected arcs."""
    root, span, arc = map(as_array, marginals)
    brackets = _best_trees(np.zeros_like(root), span, np.zeros_like(arc))
    return _parses(brackets, _best_trees(root, np.zeros_like(span), arc), root, span, arc)


def joint(marginals: Posteriors) -> list[Tree]:
    """Return the one lexicalised tree with the most expected spans and arcs."""
    root, span, arc = map(as_array, marginals)
    trees = _best_trees(root, span, arc)
    return _parses(trees, trees, root, span, arc)


def heads_first(marginals: Posteriors) -> list[Tree]:
    """Return the most expected arcs, and then the most expected spans that fit them. O(n^3)."""
    root, span, arc = map(as_array, marginals)
    trees = [
        best_phrases(best_heads(*scores), spans)
        for *scores, spans in zip(root, arc, span, strict=True)
    ]
    return _parses(trees, trees, root, span, arc)


def crossing(parses: Sequence[Tree], marginals: Posteriors) -> list[Tree]:
    """Let arcs cross where that gives more expected arcs. The brackets stay."""
    found = []
    for parse, root, arc in zip(
        parses, as_array(marginals.root), as_array(marginals.arc), strict=True
    ):
        scores = (arc + np.diag(root)).clip(0, 1)
        heads = with_crossings(parse.heads, scores)
        certainty = [scores.item(column_of(word, head), word) for word, head in enumerate(heads)]
        found.append(Tree(parse.constituents, heads, certainty))
    return found


def _best_trees(root: Array, span: Array, arc: Array) -> _Trees:
    nodes = np.empty((len(root), 2 * root.shape[1] - 1, 3), np.int64)
    best_trees(root, span, arc, nodes)
    return nodes.tolist()


def _parses(brackets: _Trees, dependencies: _Trees, *parts: Array) -> list[Tree]:
    parses = []
    posteriors = (part.clip(0, 1) for part in parts)
    for tree, headed, roots, spans, arcs in zip(brackets, dependencies, *posteriors, strict=True):
        heads = heads_of(headed, len(roots))
        nodes = [
            constituent((i, j + 1, UNLABELLED, spans.item(i, j) if i < j else 1.0))
            for i, j, _ in tree
        ]
        certainty = [roots.item(d) if h == ROOT else arcs.item(h, d) for d, h in enumerate(heads)]
        parses.append(Tree(nodes, heads, certainty))
    return parses
