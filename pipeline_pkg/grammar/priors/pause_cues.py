"""Cues from where a text pauses and could pause, written for a head-initial language."""

import numpy as np

from pipeline_pkg.grammar.priors.evidence import Parts
from pipeline_pkg.grammar.priors.pausing import Pausing
from pipeline_pkg.grammar.priors.statistics import Array

# The log ratio at which a word is as likely as not to end a chunk, and the most that it can be sure
_CHUNK_END, _CHUNK_CERTAINTY = -0.3, 0.85


def _of_spans(scores: Array) -> Parts:
    return Parts(span=scores[..., None])


def punctuation(text: Pausing) -> Parts:
    """A span fills the stretch between two pauses, and crosses none."""
    starts, ends = text.is_pause[:, :-1, None], text.is_pause[:, None, 1:]
    stretch = text.is_pause[:, :-1].cumsum(1)
    is_within = stretch[:, :, None] == stretch[:, None]
    return _of_spans(np.where(is_within, 0.5 * (starts & ends), starts - 2.0 + ends))


def branching(text: Pausing) -> Parts:
    """A span runs on to a pause."""
    return _of_spans(text.is_pause[:, None, 1:])


def closing(text: Pausing) -> Parts:
    """A span ends where a pause could follow."""
    return _of_spans(text.closes.clip(max=0)[:, None])


def opening(text: Pausing) -> Parts:
    """A span starts where a pause could come before, but few start where one is expected."""
    return _of_spans((text.opens.clip(max=0) - 2 * text.opens.clip(min=0))[:, :, None])


def cohesion(text: Pausing) -> Parts:
    """A span's edges part words that tell little of each other."""
    return _of_spans(-text.cohesion[:, :-1, None] - text.cohesion[:, None, 1:])


def chunk(text: Pausing) -> Parts:
    """A span runs to the first place where a pause could follow."""
    ends = np.where(text.is_pause[:, 1:], 1, 1 / (1 + np.exp(2 * (_CHUNK_END - text.closes))))
    passed = np.pad(np.log1p(-_CHUNK_CERTAINTY * ends).cumsum(1), [(0, 0), (1, 0)])[:, :-1]
    return _of_spans(np.exp((passed[:, None] - passed[:, :, None]).clip(max=0)) * ends[:, None])


def content(text: Pausing) -> Parts:
    """A very common word heads nothing."""
    return Parts(root=-text.function, arc=-text.function[:, :, None])


def leading(text: Pausing) -> Parts:
    """A word that is not very common follows its head."""
    follows = np.tri(text.function.shape[1], k=-1)
    return Parts(arc=follows * (text.function[:, None] - 1))
