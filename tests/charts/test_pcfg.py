"""The PCFG's chart, against enumeration."""

from itertools import product

import pytest
import torch
from torch.testing import assert_close

from pipeline_pkg.charts import pcfg
from tests.brute_force import randn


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
    assert (
        pcfg.PCFGForest(rules.root[0], rules.binary(0), rules.emission[0], True).best().nodes
        == trees[scores.argmax()]
    )


def test_gradients_pass_through_the_pcfg_marginals():
    def marginals(*tensors):
        return pcfg.span_marginals(pcfg.Rules(*tensors), differentiable=True)[1]

    assert torch.autograd.gradcheck(marginals, [part.requires_grad_() for part in random_rules(3)])
