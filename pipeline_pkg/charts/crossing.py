"""From a projective tree to a likelier one, in which arcs may cross."""

from collections.abc import Sequence

import numpy as np

from pipeline_pkg.charts.lexicalised.kernels.layout import Array
from pipeline_pkg.doc.tree import ROOT


def with_crossings(heads: Sequence[int], arc: Array) -> list[int]:
    """Move each word, the surest first, to its best head in arc[head, word], if no cycle results.

    The root stays. So does a word that is likelier to be the root, which is on the diagonal.
    """
    found, best = list(heads), arc.argmax(0).tolist()
    for word in np.argsort(-arc.max(0), kind="stable").tolist():
        above = best[word]
        while above not in (ROOT, word):
            above = found[above]
        if above == ROOT:
            found[word] = best[word]
    return found
