from itertools import pairwise, product
from math import log

import torch
from torch.testing import assert_close

from pipeline_pkg.charts import hmm
from tests.brute_force import randn


def test_the_hidden_markov_chart():
    transition, emission = randn(3, 3), randn(1, 4, 3)
    paths = list(product(range(3), repeat=4))
    scores = torch.stack(
        [
            emission[0, range(4), p].sum() + sum(transition[move] for move in pairwise(p))
            for p in paths
        ]
    )
    assert_close(hmm.forward(transition, emission)[0], scores.logsumexp(0) - log(3))
    assert tuple(hmm.best_states(transition, emission)[0].tolist()) == paths[scores.argmax()]
