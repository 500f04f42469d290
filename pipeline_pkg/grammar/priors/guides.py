"""Terms that pull towards given trees: a teacher's, or a trivial parser's."""

import numpy as np

from pipeline_pkg.doc.tree import Tree
from pipeline_pkg.doc.trivial import left_branching, right_branching
from pipeline_pkg.grammar.priors.evidence import Evidence, Parts


def teacher(evidence: Evidence) -> Parts:
    """Each part's posterior under the teacher. There is none outside training."""
    if not evidence.teacher:
        return Parts()
    root, span, arc = evidence.teacher
    return Parts(root=root, span=span[..., None], arc=arc)


def previous_word(evidence: Evidence) -> Parts:
    """1 for a word that depends on the one before it. The tree then branches right."""
    return _arcs_of(right_branching(evidence.ids.shape[1]))


def next_word(evidence: Evidence) -> Parts:
    """1 for a word that depends on the one after it. The tree then branches left."""
    return _arcs_of(left_branching(evidence.ids.shape[1]))


def _arcs_of(parse: Tree) -> Parts:
    return Parts(arc=np.arange(len(parse.heads))[:, None] == parse.heads)
