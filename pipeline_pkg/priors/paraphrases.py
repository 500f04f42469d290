"""A prior from the other captions of an image."""

import numpy as np

from pipeline_pkg.priors.evidence import Evidence, Parts


def shared(evidence: Evidence) -> Parts:
    """The score of a span that those captions share, whatever its head."""
    batch, n = evidence.ids.shape
    scores = np.zeros((batch, n, n, 1), np.float32)
    for index, sentence in enumerate(evidence.sentences):
        for start, end, score in sentence.shared:
            scores[index, start, end - 1] = score
    return Parts(span=scores)
