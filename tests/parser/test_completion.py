import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline_pkg.doc.tree import cycle_in
from pipeline_pkg.parser.completion import tree_with
from tests.brute_force import all_trees


def total(arcs, heads):
    return sum(arcs[word, word if head == -1 else head] for word, head in enumerate(heads))


@settings(max_examples=150)
@given(st.integers(0, 10**6), st.integers(1, 6))
def test_the_given_heads_stay_in_a_tree_that_is_the_best_projective_one_if_any_is(seed, n):
    random = np.random.default_rng(seed)
    arcs, order = random.dirichlet(np.ones(n), n), random.permutation(n).tolist()
    any_tree = {w: order[random.integers(i)] if i else -1 for i, w in enumerate(order)}
    known = [any_tree[word] if random.random() < 0.5 else None for word in range(n)]

    def fits(heads):
        return all(wanted in (None, head) for wanted, head in zip(known, heads, strict=True))

    found = tree_with(known, arcs)
    assert len(found) == n and fits(found) and not cycle_in(found) and found.count(-1) == 1
    if rivals := list(filter(fits, (tree.heads() for tree in all_trees(0, n - 1)))):
        assert total(arcs, found) == pytest.approx(max(total(arcs, rival) for rival in rivals))
