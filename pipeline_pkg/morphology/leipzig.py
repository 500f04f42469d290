"""The features that a gloss's Leipzig labels state."""

from collections import defaultdict

from pipeline_pkg.doc.glosses import parse_gloss, pieces_of

_AGREEMENT = ("Person", "Number", "Gender", "Clusivity")
_NO_PERSON = ("NOUN", "PROPN", "ADJ", "NUM")


def features_in(gloss: str, tag: str) -> dict[str, str]:
    """Return each feature with the label that states it. One with two values is left out.

    Agreement with a possessor or an object gets UD's layer, as in Number[psor].
    """
    has_stem, found = bool(parse_gloss(gloss).words), defaultdict[str, dict[str, str]](dict)
    pieces = [parse_gloss(piece).labels for piece in pieces_of(gloss)]
    for at, labels in enumerate(pieces):
        names = {row.label for row in labels}
        # A person may have a morpheme of its own, before that of the possessive.
        is_person = not names.isdisjoint("123")
        following = {row.label for row in pieces[at + 1]} if pieces[at + 1 :] else set()
        is_possessor = "POSS" in names or (is_person and following == {"POSS"})
        layer = ("[psor]" if is_possessor else "[obj]" * ("P" in names)) * has_stem
        for row in labels:
            for feature in filter(None, row.features.split("|")):
                name, _, value = feature.partition("=")
                # A bare number on a noun is its class, and a noun is no possessive.
                is_class = name == "Person" and tag in _NO_PERSON and not layer
                if not (is_class or (name == "Poss" and tag in _NO_PERSON[:2])):
                    name += layer * (name in _AGREEMENT)
                    found[name][f"{name}={value}"] = row.label
    return {
        f: label for values in found.values() if len(values) == 1 for f, label in values.items()
    }
