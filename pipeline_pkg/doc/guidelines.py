"""What UD's guidelines allow of a tree with content heads, as level 3 of the validator checks.

These are a little stricter than it is: its exceptions, as for a negation under an auxiliary, go by
features, which are drafted after the tree.
"""

import numpy as np

from pipeline_pkg.doc.universal import PUNCTUATION, RELATIONS, TAGS

_ONLY_TAGS = {
    "det": "DET PRON",
    "nummod": "NUM NOUN SYM",
    "advmod": "ADV ADJ CCONJ DET PART SYM",
    "expl": "PRON DET PART",
    "aux": "AUX",
    "cop": "AUX PRON DET SYM",
    "punct": PUNCTUATION,
    "goeswith": "X",
}
_NEVER_TAGS = {
    "case": "PROPN ADJ PRON DET NUM AUX",
    "mark": "NOUN PROPN ADJ PRON DET NUM AUX INTJ",
    "cc": "NOUN PROPN ADJ PRON DET NUM VERB AUX INTJ",
    "fixed": "PROPN",
}
# Function words and punctuation are leaves, but for these dependents.
_ANYWHERE = "goeswith reparandum conj punct"
_ONLY_DEPENDENTS = {
    **dict.fromkeys(["case", "mark", "clf"], f"{_ANYWHERE} fixed cc advmod obl"),
    **dict.fromkeys(["aux", "cop"], f"{_ANYWHERE} fixed cc"),
    "det": f"{_ANYWHERE} fixed cc advmod obl det case clf flat compound discourse parataxis",
    "cc": f"{_ANYWHERE} fixed",
    "fixed": _ANYWHERE,
    "goeswith": "",
    "punct": "",
}
# A noun in one of these relations is no predicate, and so has no oblique.
_ARGUMENTS = "nsubj obj iobj obl vocative dislocated expl nmod".split()


def _fits(tag: str, relation: str) -> bool:
    if tag == PUNCTUATION:
        return relation in ("punct", "root")
    is_listed = relation not in _ONLY_TAGS or tag in _ONLY_TAGS[relation].split()
    return is_listed and tag not in _NEVER_TAGS.get(relation, "").split()


FITS = np.array([[_fits(tag, relation) for relation in RELATIONS] for tag in TAGS])
# [tag, relation, a dependent's relation]
TAKES = np.ones((len(TAGS), len(RELATIONS), len(RELATIONS)), bool)
for _relation, _dependents in _ONLY_DEPENDENTS.items():
    TAKES[:, RELATIONS.index(_relation)] = np.isin(RELATIONS, _dependents.split())
TAKES[TAGS.index("PROPN"), :, RELATIONS.index("fixed")] = False
for _tag in ("NOUN", "PROPN", "PRON"):
    TAKES[TAGS.index(_tag), np.isin(RELATIONS, _ARGUMENTS), RELATIONS.index("obl")] = False
# [relation]: whether the head has to come first
RIGHTWARD = np.isin(RELATIONS, ["conj", "fixed", "flat", "goeswith", "appos"])
# [relation]: a place that a head has only one of, or 0
SLOTS = np.array([{"nsubj": 1, "csubj": 1, "obj": 2}.get(name, 0) for name in RELATIONS])
