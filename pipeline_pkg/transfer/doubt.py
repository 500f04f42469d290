"""How much a sentence is worth correcting, for the work that it takes."""

from pipeline_pkg.core.parse import Parse

# What it costs to take up a sentence at all, in words. Without it, odd fragments would win.
_OVERHEAD = 10


def doubt(parse: Parse) -> float:
    """Return the wrong heads that the model expects, for each word to be read."""
    certainty = [own for own in parse.head_probabilities or () if own is not None]
    return (len(certainty) - sum(certainty)) / (len(certainty) + _OVERHEAD)
