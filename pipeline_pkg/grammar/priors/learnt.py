"""The parser's scores as priors."""

import numpy as np

from pipeline_pkg.grammar.priors.evidence import Evidence, Parts


def learnt_arcs(evidence: Evidence) -> Parts:
    """The log probability of each word's head."""
    arcs = np.stack([scores.arcs for scores in evidence.scores], dtype=np.float32)
    return Parts(root=arcs.diagonal(0, 1, 2), arc=arcs.mT)


def learnt_spans(evidence: Evidence) -> Parts:
    """The log odds that a span is a phrase."""
    return Parts(
        span=np.stack([scores.spans for scores in evidence.scores], dtype=np.float32)[..., None]
    )
