"""Cues from concreteness and from the edges of captions, written for a head-initial language."""

import numpy as np

from pipeline_pkg.priors.evidence import Parts
from pipeline_pkg.priors.reading import Reading, following, of_head, of_last, previous


def root(text: Reading) -> Parts:
    """The sentence's head is concrete."""
    return Parts(root=text.concreteness)


def word(text: Reading) -> Parts:
    """A one-word dependent is less concrete than its head."""
    margin = of_head(text.concreteness) - of_last(text.concreteness)
    return Parts(dependent=margin * (text.first == text.last))


def end(text: Reading) -> Parts:
    """A span ends on a word that can end a caption."""
    score = (text.word.end - 1) * (1 - text.word.conjunction)
    return Parts(span=score[:, None, :, None])


def cut(text: Reading) -> Parts:
    """A one-word dependent can go without leaving an unlikely pair of neighbours."""
    edge = text.statistics.edge
    pmi = text.statistics.pmi(previous(text.ids, edge), following(text.ids, edge))
    score = pmi.clip(-4, 0) / 4 * (1 - text.word.conjunction)
    return Parts(dependent=of_last(score) * (text.first == text.last))


def branch(text: Reading) -> Parts:
    """A dependent of several words follows its head, unless it is a subject."""
    is_early = (text.first < text.last) & (text.last < text.head)
    return Parts(dependent=of_head(text.predicate - 1) * is_early)


def late(text: Reading) -> Parts:
    """A head takes the single words before it first, unless it is a clause's verb."""
    is_late = (text.first == text.last) & (text.last < text.head) & (text.valence == 1)
    return Parts(dependent=of_head(text.predicate - 1) * is_late)


def opener(text: Reading) -> Parts:
    """A first word that opens captions and never closes one does not head the sentence."""
    is_first = np.arange(text.ids.shape[1]) == 0
    return Parts(root=-text.word.start * (1 - text.word.end) * is_first)
