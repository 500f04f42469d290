"""Every prior, by the name that a recipe uses. To add one, write its function and list it here."""

from collections.abc import Collection

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.user_code import defined_as, is_users
from pipeline_pkg.grammar.priors import (
    clause_cues,
    guides,
    learnt,
    linker_cues,
    outside,
    paper,
    pause_cues,
    phrase_cues,
)
from pipeline_pkg.grammar.priors.evidence import Term

CUES = (
    phrase_cues.end,
    phrase_cues.branch,
    phrase_cues.late,
    linker_cues.complement,
    linker_cues.single,
    linker_cues.linked,
    linker_cues.adjunct,
    linker_cues.nearest,
    linker_cues.conjunction,
    linker_cues.conjuncts,
    linker_cues.short_conjunct,
    clause_cues.finite,
    clause_cues.auxiliary,
    clause_cues.objects_first,
    clause_cues.subject,
)
PAUSE_CUES = (
    pause_cues.punctuation,
    pause_cues.branching,
    pause_cues.closing,
    pause_cues.opening,
    pause_cues.cohesion,
    pause_cues.chunk,
    pause_cues.content,
    pause_cues.leading,
)
TERMS = {
    "concreteness": Term(paper.concreteness, placeable=True),
    "coupling": Term(paper.coupling, placeable=True),
    "argument_coupling": Term(paper.argument_coupling, placeable=True),
    "teacher": Term(guides.teacher),
    "previous_word": Term(guides.previous_word),
    "next_word": Term(guides.next_word),
    "learnt_arcs": Term(learnt.learnt_arcs),
    "learnt_spans": Term(learnt.learnt_spans),
    "outside_arcs": Term(outside.outside_arcs),
    "outside_spans": Term(outside.outside_spans),
    **{cue.__name__: Term(cue, "reading") for cue in CUES},
    **{cue.__name__: Term(cue, "pausing") for cue in PAUSE_CUES},
}
# The priors that read the parser's scores, and those that read an image's frame
GUIDED, FRAMED = {"learnt_arcs", "learnt_spans"}, {"coupling", "argument_coupling"}
OUTSIDE = {"outside_arcs", "outside_spans"}
_CUE_NAMES = {cue.__name__ for cue in CUES}
_PAUSED = {cue.__name__ for cue in PAUSE_CUES}
RATED = {"concreteness", *_CUE_NAMES, *GUIDED}


def term_of(name: str) -> Term:
    if is_users(name):
        return Term(defined_as(name), placeable=True)
    if name not in TERMS:
        raise InputError(f"This release has no prior {name!r}. Upgrade groundgram.")
    return TERMS[name]


def tables_for(names: Collection[str]) -> list[str]:
    """Return the artifacts that a model with these priors has to keep."""
    readers = {"statistics": _CUE_NAMES, "pauses": _PAUSED, "reader": GUIDED, "outside": OUTSIDE}
    return [table for table, priors in readers.items() if not priors.isdisjoint(names)]
