"""The learnt cues as priors. docs/transfer.md says where they come from."""

import numpy as np

from pipeline_pkg.priors.evidence import Evidence, Parts


def learnt_arcs(evidence: Evidence) -> Parts:
    """The log probability of each word's head."""
    arcs = np.stack([cues.arcs for cues in evidence.cues], dtype=np.float32)
    return Parts(root=arcs.diagonal(0, 1, 2), arc=arcs.mT)


def learnt_spans(evidence: Evidence) -> Parts:
    """The log odds that a span is a phrase."""
    return Parts(span=np.stack([cues.spans for cues in evidence.cues], dtype=np.float32)[..., None])
