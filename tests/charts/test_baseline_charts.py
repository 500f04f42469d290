"""The comparison systems' charts, against enumeration."""

from itertools import pairwise, product
from math import log

import pytest
import torch
from torch.testing import assert_close

from pipeline_pkg.charts import chain, pcfg, valence


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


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


def dependency_score(scores, heads):
    root, arc, decision = (part[0] for part in scores)
    total = sum(root[d] if h == -1 else arc[h, d] for d, h in enumerate(heads))
    for head in range(len(heads)):
        for side, words in enumerate([heads[:head], heads[head + 1 :]]):
            count = words.count(head)
            total += sum(decision[head, side, min(k, 1), valence.CONTINUE] for k in range(count))
            total += decision[head, side, min(count, 1), valence.STOP]
    return total


@pytest.mark.parametrize("n", [2, 3, 5])
@pytest.mark.parametrize("best", [False, True])
def test_the_valence_chart(n, best):
    parts = [randn(1, n), randn(1, n, n), randn(1, n, 2, 2, 2)]
    scores = valence.ValenceScores(*(part.requires_grad_() for part in parts))
    each = torch.stack([dependency_score(scores, heads) for heads in projective_trees(n)])
    expected = each.max() if best else each.logsumexp(0)
    total, counts = valence.parts(scores, best)
    assert_close(total[0], expected)
    assert_close(tuple(counts), torch.autograd.grad(expected, scores))


def labelled_trees(rules, first, last):
    """Yield each tree's log score without its root rule, and its nodes in preorder."""
    count = rules.root.shape[1]
    if first == last:
        for tag, score in enumerate(rules.emission[0, first].tolist()):
            yield score, [(first, last, count + tag)]
    binary = rules.binary(0).tolist()
    for split in range(first, last):
        sides = labelled_trees(rules, first, split), labelled_trees(rules, split + 1, last)
        for (x, left), (y, right), a in product(*sides, range(count)):
            yield x + y + binary[a][left[0][2]][right[0][2]], [(first, last, a), *left, *right]


def random_rules(n, preterminals=2):
    symbols = 2 + preterminals
    return pcfg.Rules(
        randn(1, 2),
        randn(2, symbols, symbols).exp(),
        randn(1, symbols, symbols).exp(),
        9 * randn(1, n, preterminals),
    )


@pytest.mark.parametrize(("n", "preterminals"), [(2, 3), (4, 3), (5, 2), (6, 1)])
def test_the_pcfg_chart(n, preterminals):
    rules = random_rules(n, preterminals)
    scores, trees = zip(*labelled_trees(rules, 0, n - 1), strict=True)
    scores = torch.tensor(scores, dtype=torch.float64) + rules.root[0, [t[0][2] for t in trees]]
    expected = torch.zeros(n, n, 2, dtype=torch.float64).numpy()
    for weight, tree in zip(scores.softmax(0).tolist(), trees, strict=True):
        for node in tree:
            if node[0] < node[1]:
                expected[node] += weight
    total, marginals = pcfg.span_marginals(rules)
    assert_close(total[0], scores.logsumexp(0))
    assert_close(marginals[0].numpy(), expected)
    assert pcfg.best_tree(rules, 0) == trees[scores.argmax()]


def test_gradients_pass_through_the_pcfg_marginals():
    def marginals(*tensors):
        return pcfg.span_marginals(pcfg.Rules(*tensors), differentiable=True)[1]

    assert torch.autograd.gradcheck(marginals, [part.requires_grad_() for part in random_rules(3)])


def test_the_hidden_markov_chart():
    transition, emission = randn(3, 3), randn(1, 4, 3)
    paths = list(product(range(3), repeat=4))
    scores = torch.stack(
        [
            emission[0, range(4), p].sum() + sum(transition[move] for move in pairwise(p))
            for p in paths
        ]
    )
    assert_close(chain.forward(transition, emission)[0], scores.logsumexp(0) - log(3))
    assert tuple(chain.best_states(transition, emission)[0].tolist()) == paths[scores.argmax()]
