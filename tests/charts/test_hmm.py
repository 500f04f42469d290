from itertools import pairwise, product
from math import log

import numpy as np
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


def test_filtering_sums_over_the_paths_so_far():
    random, words = np.random.default_rng(0), np.array([1, 0, 0, 2])
    transition, emission = random.random((2, 3, 3), np.float32)
    for end, found in enumerate(hmm.filtered(transition, emission, words), 1):
        sums = np.zeros(3)
        for path in product(range(3), repeat=end):
            moves = [transition[move] for move in pairwise(path)]
            sums[path[-1]] += emission[words[:end], path].prod() * np.prod(moves)
        assert_close(found, sums / sums.sum(), check_dtype=False, rtol=1e-5, atol=0)
