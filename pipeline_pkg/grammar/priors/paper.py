"""The priors of Su et al. (2021), Equation 2."""

import numpy as np

from pipeline_pkg.grammar.priors.evidence import Evidence, Parts


def concreteness(evidence: Evidence) -> Parts:
    """The concreteness of a span's head."""
    return Parts(span=evidence.concreteness[:, None, None, :])


def coupling(evidence: Evidence) -> Parts:
    """1 for a span between the predicate and an argument, headed by the predicate."""
    return _rewards(evidence, predicate=True)


def argument_coupling(evidence: Evidence) -> Parts:
    """1 for a span between two arguments, headed by either."""
    return _rewards(evidence, predicate=False)


def _rewards(evidence: Evidence, predicate: bool) -> Parts:
    batch, n = evidence.ids.shape
    rewards = np.zeros((batch, n, n, n), np.float32)
    for index, sentence in enumerate(evidence.sentences):
        for span in sentence.rewarded:
            if span.predicate == predicate:
                rewards[index, span.start, span.end - 1, span.head] = 1
    return Parts(span=rewards)
