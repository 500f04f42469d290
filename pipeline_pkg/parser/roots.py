"""An attachment preference counted from captions: which verbs are seldom the root.

The networks expect a verb to head its sentence, but many captions are a noun with a participle.
Those verbs end alike, and even the networks make them the root less often than others.
"""

from collections.abc import Sequence

import numpy as np

from pipeline_pkg.doc.universal import TAGS
from pipeline_pkg.parser.statistics.feedback import IS_ROOT
from pipeline_pkg.parser.statistics.tables import Tables
from pipeline_pkg.parser.statistics.text import SPELLINGS, Array, Text

# Times the encoder's share of the vote: without it, the tags are too often wrong for this to help.
ROOT_WEIGHT = 9
_VERB = TAGS.index("VERB")


def root_scores(tables: Tables, words: Sequence[str], tags: Array) -> Array:
    """Return log P(root | a verb with that ending) for each verb, and 0 for other words."""
    table, text = tables["feedback/suffix3"], Text([words])
    sums = table.values[table.find(map(SPELLINGS["suffix3"], text.words))[text.ids]]
    shares = (sums[:, IS_ROOT] + 0.5) / (sums[:, _VERB] + 1)
    return np.log(shares.clip(max=1)) * (tags == _VERB)
