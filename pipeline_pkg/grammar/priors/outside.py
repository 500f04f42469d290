"""Another system's scores as priors. A part that its table does not list scores 0."""

import numpy as np

from pipeline_pkg.grammar.priors.evidence import Evidence, Parts
from pipeline_pkg.grammar.priors.statistics import Array


def outside_arcs(evidence: Evidence) -> Parts:
    arcs = _scores(evidence, "arcs")
    return Parts(root=arcs.diagonal(0, 1, 2), arc=arcs)


def outside_spans(evidence: Evidence) -> Parts:
    return Parts(span=_scores(evidence, "spans")[..., None])


def _scores(evidence: Evidence, kind: str) -> Array:
    if evidence.outside is None:
        raise ValueError("A prior on outside scores was used without them.")
    return np.stack([evidence.outside.of(s.words, kind) for s in evidence.sentences])
