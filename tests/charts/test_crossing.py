import numpy as np
import pytest
import torch

from pipeline_pkg.charts import decoders
from pipeline_pkg.charts.crossing import with_crossings
from pipeline_pkg.charts.eisner import best_heads
from pipeline_pkg.charts.posteriors import Posteriors
from pipeline_pkg.doc.tree import cycle_in


@pytest.mark.parametrize("n", [2, 3, 5, 9])
def test_the_result_is_a_tree_with_the_same_root_and_no_worse_head(n):
    for arc in np.random.default_rng(n).random((50, n, n)):
        before = best_heads(arc.diagonal(), arc)
        after = with_crossings(before, arc)
        assert not cycle_in(after) and [h == -1 for h in after] == [h == -1 for h in before]
        assert all(arc[after[word], word] >= arc[before[word], word] for word in range(n))


def test_a_likely_crossing_arc_is_taken_with_its_posterior():
    root, span, arc = torch.zeros(1, 4), torch.zeros(1, 4, 4), torch.full((1, 4, 4), 0.05)
    root[0, 1], arc[0, [1, 1, 0], [0, 2, 3]] = 0.9, 0.8
    marginals = Posteriors(root, span, arc * (1 - torch.eye(4)))
    [before] = decoders.minimum_risk(marginals)
    [after] = decoders.crossing([before], marginals)
    assert before.heads != after.heads == [1, -1, 1, 0]
    assert after.head_probabilities == pytest.approx([0.8, 0.9, 0.8, 0.8])
    assert after.constituents == before.constituents
