import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from pipeline_pkg.charts import decoders
from pipeline_pkg.charts.posteriors import Posteriors
from pipeline_pkg.doc.trivial import right_branching
from tests.brute_force import all_trees, tree_of


@given(st.integers(0, 10**6), st.integers(2, 6))
def test_the_cubic_decoder_has_the_best_heads_and_the_best_spans_for_them(seed, n):
    root, span, arc = (
        np.random.default_rng(seed + i).random(shape) for i, shape in enumerate([n, (n, n), (n, n)])
    )

    def arcs(tree):
        return sum(root[d] if h == -1 else arc[h, d] for d, h in enumerate(tree.heads()))

    def spans(tree):
        return sum(span[start, end - 1] for start, end in tree.spans())

    [parse] = decoders.heads_first(Posteriors(*(torch.tensor(p)[None] for p in (root, span, arc))))
    found, trees = tree_of(parse), all_trees(0, n - 1)
    assert arcs(found) == pytest.approx(max(map(arcs, trees)))
    assert spans(found) == pytest.approx(max(spans(t) for t in trees if t.heads() == found.heads()))


def test_a_chain_as_long_as_the_limit():
    n = 250
    [parse] = decoders.heads_first(
        Posteriors(torch.zeros(1, n), torch.zeros(1, n, n), torch.eye(n).roll(1, 1).triu()[None])
    )
    assert (parse.spans(), parse.heads) == (right_branching(n).spans(), right_branching(n).heads)
