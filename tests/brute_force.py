"""Every lexicalised tree of a short sentence, one by one: the oracle for the charts."""

from functools import cache
from itertools import product
from typing import NamedTuple

import torch

from pipeline_pkg.charts.lexicalised.scores import Grammar, Potentials
from pipeline_pkg.charts.posteriors import Posteriors
from pipeline_pkg.doc.tree import ROOT


class Node(NamedTuple):
    first: int
    last: int
    head: int
    child: "Node | None" = None
    dependent: "Node | None" = None

    def branches(self):
        if self.child is None:
            return []
        return [self, *self.child.branches(), *self.dependent.branches()]

    def spans(self):
        return {(node.first, node.last + 1) for node in self.branches()}

    def heads(self):
        heads = {node.dependent.head: node.head for node in self.branches()}
        return [heads.get(word, ROOT) for word in range(self.last + 1)]

    def side(self):
        return int(self.dependent.first > self.head)

    def has_opposite_dependent(self):
        return self.child.first < self.head if self.side() else self.child.last > self.head


@cache
def all_trees(first, last):
    if first == last:
        return [Node(first, last, first)]
    return [
        Node(first, last, child.head, child, dependent)
        for split in range(first, last)
        for left in all_trees(first, split)
        for right in all_trees(split + 1, last)
        for child, dependent in [(left, right), (right, left)]
    ]


def potential_score(tree, potentials, sentence):
    score = potentials.root[sentence, tree.head]
    for node in tree.branches():
        other, valence = node.dependent, int(node.has_opposite_dependent())
        score = score + potentials.span[sentence, node.first, node.last, node.head]
        score = score + potentials.arc[sentence, node.head, other.head]
        score = score + potentials.dependent[sentence, node.head, other.first, other.last, valence]
    return score


def labelling_scores(tree, grammar, sentence):
    """Return the score of every labelling of a tree, with an axis for each node, in preorder."""
    nonterminals = grammar.root.shape[-1]

    def symbols(node):
        return slice(nonterminals, None) if node.child is None else slice(nonterminals)

    def preorder(node):
        children = sorted([node.child, node.dependent]) if node.child else []
        return [node, *(below for child in children for below in preorder(child))]

    nodes = preorder(tree)

    def on_axes(table, *owners):
        axes = [nodes.index(owner) for owner in owners]
        table = table[(...,) + (None,) * (len(nodes) - len(axes))]
        return table.movedim(list(range(len(axes))), axes)

    scores = on_axes(grammar.root[sentence, tree.head], tree)
    for node in tree.branches():
        row, side, other = grammar.rows[sentence, node.head], node.side(), node.dependent
        logits = grammar.word_logits[row, side] + grammar.parent_logits[:, side]
        rule = grammar.head_child[row, :, side, :, None] + logits.log_softmax(-1)
        rule = rule + grammar.emission[sentence, other.head]
        scores = scores + on_axes(
            rule[:, symbols(node.child), symbols(other)], node, node.child, other
        )
    return scores


class Enumeration:
    """Exact answers for one sentence. `extra(tree)` is added to each tree's score."""

    def __init__(self, grammar, sentence, extra):
        self.length = grammar.root.shape[1]
        self.trees = all_trees(0, self.length - 1)
        self.scores = [labelling_scores(t, grammar, sentence) + extra(t) for t in self.trees]
        self.tree_scores = torch.stack([scores.flatten().logsumexp(0) for scores in self.scores])
        self.log_partition = self.tree_scores.logsumexp(0)

    def marginals(self):
        n = self.length
        root, span, arc = (torch.zeros(shape).double() for shape in [n, (n, n), (n, n)])
        for tree, probability in zip(self.trees, self.tree_scores.detach().softmax(0), strict=True):
            root[tree.head] += probability
            for node in tree.branches():
                span[node.first, node.last] += probability
                arc[node.head, node.dependent.head] += probability
        return Posteriors(root, span, arc)

    def best_score(self):
        return max(scores.max() for scores in self.scores).item()

    def score_of(self, parse):
        labels = tuple(int(node.label[1:]) for node in parse.constituents)
        return self.scores[self.trees.index(tree_of(parse))][labels].item()


def tree_of(parse):
    """Return the one lexicalised tree that has a parse's brackets and its heads."""
    spans = {(start, end) for start, end in parse.spans() if end - start > 1}
    trees = all_trees(0, len(parse.heads) - 1)
    (tree,) = [tree for tree in trees if tree.spans() == spans and tree.heads() == parse.heads]
    return tree


def random_scores(seed, n, nonterminals=2, preterminals=2, sharpness=1.0, batch=2):
    """Draw a grammar, in which some tokens share a row, and potentials of every kind."""
    generator = torch.Generator().manual_seed(seed)
    symbols = nonterminals + preterminals

    def draw(*shape):
        return sharpness * torch.randn(shape, generator=generator, dtype=torch.float64)

    grammar = Grammar(
        draw(batch, n, nonterminals),
        draw(batch, n, symbols),
        draw(n, nonterminals, 2 * symbols).log_softmax(-1).unflatten(-1, (2, symbols)),
        draw(n, 2, symbols, symbols),
        draw(nonterminals, 2, symbols, symbols),
        torch.randint(n, (batch, n), generator=generator),
    )
    return grammar, Potentials(*(draw(*part.shape) for part in Potentials.zeros(grammar.root)))


def convert(tensors, function):
    return type(tensors)(*(function(t) if t.is_floating_point() else t for t in tensors))


def randn(*shape):
    return torch.randn(*shape, dtype=torch.float64)


def projective_trees(n):
    def ancestors(heads, word):
        path = []
        while word != -1 and word not in path:
            path.append(word)
            word = heads[word]
        return path if word == -1 else None

    for heads in product(range(-1, n), repeat=n):
        paths = [ancestors(heads, word) for word in range(n)]
        if heads.count(-1) == 1 and all(paths):
            arcs = [(head, word) for word, head in enumerate(heads) if head != -1]
            if all(h in paths[k] for h, d in arcs for k in range(min(h, d), max(h, d))):
                yield heads
