import pytest
import torch
from torch.testing import assert_close

from pipeline_pkg.charts import dmv
from tests.brute_force import projective_trees, randn


def dependency_score(scores, heads):
    root, arc, decision = (part[0] for part in scores)
    total = sum(root[d] if h == -1 else arc[h, d] for d, h in enumerate(heads))
    for head in range(len(heads)):
        for side, words in enumerate([heads[:head], heads[head + 1 :]]):
            count = words.count(head)
            total += sum(decision[head, side, min(k, 1), dmv.CONTINUE] for k in range(count))
            total += decision[head, side, min(count, 1), dmv.STOP]
    return total


@pytest.mark.parametrize("n", [2, 3, 5])
@pytest.mark.parametrize("total", [dmv.total, dmv.batched_total])
@pytest.mark.parametrize("sharpness", [1, 1000])
def test_the_valence_chart(n, total, sharpness):
    parts = [randn(1, n), randn(1, n, n), randn(1, n, 2, 2, 2)]
    scores = dmv.ValenceScores(*((sharpness * part).requires_grad_() for part in parts))
    trees = list(projective_trees(n))
    each = torch.stack([dependency_score(scores, heads) for heads in trees])
    found, expected = total(scores)[0], each.logsumexp(0)
    assert_close(found, expected)
    assert_close(*(torch.autograd.grad(value, scores) for value in (found, expected)))
    [best] = dmv.best_trees(scores)
    assert best[:2] == (pytest.approx(each.max().item()), list(trees[each.argmax()]))
