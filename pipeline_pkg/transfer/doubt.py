"""How much a sentence is worth correcting, for the work that it takes."""

import numpy as np

from pipeline_pkg.core.parse import Parse
from pipeline_pkg.core.sentence import Cues

# What it costs to take up a sentence at all, in words. Without it, odd fragments would win.
_OVERHEAD = 2


def doubt(parse: Parse, cues: Cues | None) -> float:
    """The square root prefers many doubtful words to a few hopeless ones, which teach less.

    It asks the cues if there are any: a grammar's posteriors are surer, and only short sentences
    have them.
    """
    certainty = np.array([own for own in parse.head_probabilities or () if own is not None])
    if cues:
        certainty = np.exp(cues.arcs.max(-1), dtype=float)
    return float(np.sqrt(1 - certainty.clip(max=1)).sum() / (len(certainty) + _OVERHEAD))
