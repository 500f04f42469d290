"""Cues from verbs, written for a head-initial language."""

import numpy as np

from pipeline_pkg.grammar.priors.evidence import Parts
from pipeline_pkg.grammar.priors.reading import Reading, following, of_head, previous


def finite(text: Reading) -> Parts:
    """A finite verb, or the verb after an auxiliary, heads the sentence."""
    return Parts(root=text.main_predicate)


def auxiliary(text: Reading) -> Parts:
    """An auxiliary depends on the verb after it."""
    return Parts(arc=text.auxiliary[:, None, :] * np.eye(text.ids.shape[1], k=-1))


def objects_first(text: Reading) -> Parts:
    """A verb takes what follows it before it takes its subject."""
    is_late = (text.first > text.head) & (text.valence == 1)
    return Parts(dependent=-of_head(np.maximum(text.verb, text.predicate)) * is_late)


def subject(text: Reading) -> Parts:
    """A caption divides before its first verb."""
    batch, n = text.ids.shape
    verb = np.maximum(text.verb, text.auxiliary) * text.after_noun
    first_verb = verb * np.cumprod(1 - previous(verb), 1)
    span = np.zeros((batch, n, n, 1), np.float32)
    span[:, 0, :, 0] += following(first_verb)
    span[:, :, -1, 0] += first_verb / 2
    return Parts(span=span)
