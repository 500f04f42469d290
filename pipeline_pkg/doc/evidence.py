"""What a linguist gives beside a sentence's words, in the form in which the parser reads it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# The comment that holds a translation
TRANSLATION = "translation"
# The attributes of MISC for a gloss, for morphemes, and for a choice of tags such as DET,PRON
GLOSS, MORPHEMES, TAG_CHOICE = "Gloss", "MSeg", "Tags"
# The attribute that marks those two as a model's, with a digest by which a change to them shows
GLOSSED_BY = "GlossedBy"


class Analysis(NamedTuple):
    """A parse of words that the encoder knows: a translation, or glosses as plain words."""

    words: Sequence[str]
    states: NDArray[np.float16]  # [word, size]: the network's, below and above its LSTMs
    labels: NDArray[np.float16]  # [word, tag and then relation]: probabilities
    arcs: NDArray[np.float16]  # [dependent, head]: probabilities, with the root on the diagonal


class Evidence(NamedTuple):
    """A sentence's glosses, known tags and translation. It may have any of them."""

    glosses: Sequence[str] = ()  # of each token, and empty for one that has none
    tags: Sequence[Sequence[str]] = ()  # that each token may have, and none if that is open
    glossed: Analysis | None = None  # with a word for each token
    translation: Analysis | None = None
    affinities: NDArray[np.float16] | None = None  # [token, word of the translation, cue]
