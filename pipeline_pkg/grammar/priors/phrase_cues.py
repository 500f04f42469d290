"""Cues from the shape of phrases, written for a head-initial language."""

from pipeline_pkg.grammar.priors.evidence import Parts
from pipeline_pkg.grammar.priors.reading import Reading, of_head


def end(text: Reading) -> Parts:
    """A span ends on a word that can end a caption."""
    score = (text.word.end - 1) * (1 - text.word.conjunction)
    return Parts(span=score[:, None, :, None])


def branch(text: Reading) -> Parts:
    """A dependent of several words follows its head, unless it is a subject."""
    is_early = (text.first < text.last) & (text.last < text.head)
    return Parts(dependent=of_head(text.predicate - 1) * is_early)


def late(text: Reading) -> Parts:
    """A head takes the single words before it first, unless it is a clause's verb."""
    is_late = (text.first == text.last) & (text.last < text.head) & (text.valence == 1)
    return Parts(dependent=of_head(text.predicate - 1) * is_late)
