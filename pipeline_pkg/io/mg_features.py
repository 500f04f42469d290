"""The notations for a Minimalist item's features, and the refusal of all others."""

import re
from collections.abc import Iterator, Sequence

from pipeline_pkg.doc.lexicon import SELECTORS, Item, Kind, split_feature

_NAME = re.compile(r"[^=+\-\u2212\u2013<>][^=]*")
_ORDER = re.compile(r"([hs][s+]*)?c-*")
_LETTERS = {
    Kind.RIGHT: "s",
    Kind.LEFT: "s",
    Kind.HEAD_BEFORE: "h",
    Kind.HEAD_AFTER: "h",
    Kind.LICENSOR: "+",
    Kind.CATEGORY: "c",
    Kind.LICENSEE: "-",
}
_SUPPORTED = "Write x, =x, x=, =>x, <=x, +x or -x."
_CAPITALS = "Capitals mark no strength or head movement here. Use one case, and =>x for a head."
# Other notations mark adjuncts, options, agreement and lists with these.
_SIGNS = re.compile(r"[~≈*,;!?^|&\[\](){}⇒⇐→←]|<<|>>|[+-]$")


def check_features(features: Sequence[str]) -> None:
    for feature in features:
        if not _NAME.fullmatch(split_feature(feature)[1]):
            raise ValueError(f"{feature!r} is not a feature. {_SUPPORTED}")
    if not _ORDER.fullmatch("".join(_LETTERS[split_feature(f)[0]] for f in features)):
        raise ValueError(
            f"the features {' '.join(features)!r} are out of order. Give any selectors and "
            "licensors (a selector first, and =>x or <=x only there), then one category, then any "
            "licensees."
        )


def from_stabler(features: Sequence[str]) -> tuple[str, ...]:
    """Give selectors their sides: an item's first argument is on its right, and the others left."""
    parts = list(map(split_feature, features))
    for kind, name in parts:
        if kind is Kind.LEFT:
            raise ValueError(
                f"Stabler's notation has no {name}=. Write ={name}, or remove the line "
                "`notation: stabler`."
            )
    later = ((Kind.LEFT if kind is Kind.RIGHT else kind, name) for kind, name in parts[1:])
    return features[0], *(kind.value.format(name) for kind, name in later)


def foreign_features(items: Sequence[Item], start: str) -> Iterator[tuple[Item, str]]:
    """Find features that nothing can check, and that look like another notation's.

    A name may have any sign, so only its lack of a partner shows that one was meant as a mark.
    """
    for one, other in [(SELECTORS, [Kind.CATEGORY]), ([Kind.LICENSOR], [Kind.LICENSEE])]:
        asked, offered = ({n for item in items for n in item.names(*k)} for k in (one, other))
        unpaired = asked ^ offered
        for item in items:
            for name in item.names(*one):
                if name in unpaired and name.lower() in offered:
                    yield item, f"{name} does not match {name.lower()}. {_CAPITALS}"
            for name in item.names(*one, *other):
                is_marked = _SIGNS.search(name) or (name[-1] in "<>" and name[:-1] in offered)
                if is_marked and name in unpaired and name != start:
                    yield item, f"{name!r} is in a notation that is not supported. {_SUPPORTED}"
