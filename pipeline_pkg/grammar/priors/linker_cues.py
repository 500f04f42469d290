"""Cues from the words that link phrases, written for a head-initial language."""

import numpy as np

from pipeline_pkg.grammar.priors.evidence import Parts
from pipeline_pkg.grammar.priors.reading import (
    Reading,
    following,
    of_first,
    of_head,
    of_last,
    previous,
)
from pipeline_pkg.grammar.priors.statistics import ramp


def complement(text: Reading) -> Parts:
    """A linker takes the phrase straight after it."""
    return Parts(dependent=of_head(text.linker) * (text.first == text.head + 1))


def single(text: Reading) -> Parts:
    """A preposition takes no second phrase."""
    return Parts(dependent=-of_head(text.preposition) * (text.first > text.head + 1))


def linked(text: Reading) -> Parts:
    """A dependent after a noun opens with a linker, or is part of a coordination."""
    conjunction = text.word.conjunction
    opens = np.maximum.reduce([text.linker, text.auxiliary, conjunction, previous(conjunction)])
    return Parts(
        dependent=of_head(text.linker - 1) * of_first(1 - opens) * (text.first > text.head)
    )


def adjunct(text: Reading) -> Parts:
    """A preposition that often follows verbs depends on a verb before it."""
    adverbial = text.preposition * text.word.adverbial
    return Parts(arc=text.verb[:, :, None] * adverbial[:, None, :] * text.rightward)


def nearest(text: Reading) -> Parts:
    """A preposition that depends on a noun, as some always do, depends on the nearest."""
    noun = 1 - np.maximum(text.linker, text.predicate)
    far = of_head(noun) * of_first(text.preposition) * (text.first > text.head + 1)
    near = of_first(text.preposition * (1 - text.word.adverbial)) * (text.first == text.head + 1)
    return Parts(dependent=near * 2 / 3 - far)


def conjunction(text: Reading) -> Parts:
    """A conjunction heads nothing, ends no dependent phrase, and depends on a word before it."""
    degree = text.word.conjunction
    return Parts(
        arc=-degree[:, :, None] - degree[:, None, :] * text.rightward.T,
        dependent=-1.5 * of_last(degree) * (text.first < text.last),
    )


def conjuncts(text: Reading) -> Parts:
    """Two modifiers around a conjunction form a span, headed by the first."""
    batch, n = text.ids.shape
    unfinished = 1 - text.word.end
    second = following(unfinished * ramp(text.concreteness, 0.4, 0.6))
    span, starts = np.zeros((batch, n, n, n), np.float32), np.arange(n - 2)
    by_middle = text.word.conjunction * previous(unfinished) * second
    span[:, starts, starts + 2, starts] = by_middle[:, 1:-1]
    return Parts(span=span)


def short_conjunct(text: Reading) -> Parts:
    """A linker after a second conjunct belongs to the whole coordination."""
    linkers = (text.linker * text.after_noun).cumsum(1)
    has_linker = (of_last(linkers) - of_first(linkers)).clip(0, 1)
    is_conjunct = of_first(previous(text.word.conjunction)) * (text.first > text.head)
    return Parts(dependent=-is_conjunct * has_linker)
