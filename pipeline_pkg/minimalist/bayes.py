"""Mean-field variational Bayes, with a Dirichlet prior on each category's items."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple, Protocol

import numpy as np
from scipy.special import digamma, gammaln

from pipeline_pkg.doc.lexicon import Lexicon, Values

log = logging.getLogger(__name__)


class Evidence(Protocol):
    """A sentence's derivations."""

    def expected_counts(self, weights: Sequence[float]) -> tuple[float, Mapping[int, float]]: ...


class Observed(NamedTuple):
    """One known derivation, by how often it uses each item."""

    counts: Mapping[int, float]

    def expected_counts(self, weights: Sequence[float]) -> tuple[float, Mapping[int, float]]:
        return sum(weights[item] * count for item, count in self.counts.items()), self.counts


class Posterior(NamedTuple):
    lexicon: Lexicon  # its weights are the Dirichlet parameters
    bound: float


def expected_logs(lexicon: Lexicon) -> Values:
    """Return E[log probability] of each item, taking the weights for Dirichlet parameters."""
    return digamma(lexicon.weights) - digamma(lexicon.totals(lexicon.weights))


def fit(lexicon: Lexicon, corpus: Sequence[Evidence], alpha: float | Values) -> Iterator[Posterior]:
    """Yield the prior, and then the posterior after each iteration, with the evidence bound."""
    prior = weights = np.full(len(lexicon.items), alpha, float)

    def log_beta(values: Values) -> float:
        return gammaln(values).sum() - gammaln(np.bincount(lexicon.categories, values)).sum()

    while True:
        current = replace(lexicon, weights=weights)
        logs, updated = expected_logs(current), prior.tolist()
        bound = log_beta(weights) - log_beta(prior) - (weights - prior) @ logs
        listed = logs.tolist()
        for evidence in corpus:
            total, counts = evidence.expected_counts(listed)
            bound += total
            for item, count in counts.items():
                updated[item] += count
        yield Posterior(current, float(bound))
        weights = np.array(updated)


def train(
    lexicon: Lexicon, corpus: Sequence[Evidence], alpha: float | Values, iterations: int
) -> tuple[Lexicon, dict[int, float]]:
    """Return the last posterior, and the bound after each number of iterations."""
    bounds = {}
    for iteration, (posterior, bound) in enumerate(
        islice(fit(lexicon, corpus, alpha), iterations + 1)
    ):
        log.info("Iteration %d: bound %.4f", iteration, bound)
        bounds[iteration], lexicon = bound, posterior
    return lexicon, bounds
