"""The cues to whether a word ends at some place, and a division's decision on them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from unicodedata import category, name
from zlib import crc32

from pipeline_pkg.doc.division import Division, Gap
from pipeline_pkg.doc.words import fold
from pipeline_pkg.tokenise.neutral import UNSPACED_SIGN

Span = tuple[int, int]
# A cue's strength is its value. The general ones are strong, so that one example is enough.
_GENERAL, _PARTICULAR = 4.0, 1.5
_LONGEST_CLITIC = 7
_WINDOWS = [(0, 1), (1, 2), (2, 3), (3, 4), (0, 2), (1, 3), (2, 4), (0, 3), (1, 4)]


class Cues(NamedTuple):
    """What is known of one place."""

    kind: str  # unspaced, inside a token of the rules, or between two
    values: dict[str, float]
    # Those that take the longer side for the clitic, which are not learnt from a cut
    of_host: Sequence[str] = ()


def digest_of(cue: str) -> int:
    """A model keeps only this, as a cue may run over several words of its text."""
    return crc32(cue.encode(errors="replace"))


def cues_inside(token: str) -> Iterator[tuple[int, Cues]]:
    for at in range(1, len(token)):
        if category(token[at])[0] != "M":
            # No cue looks further, however long the token is.
            sides = token[max(at - 40, 0) : at], token[at : at + 40]
            yield at, _unspaced(*sides) or _inside(*map(fold, sides))


def cues_between(text: str, before: Span, after: Span) -> Cues:
    left, right = fold(text[slice(*before)]), fold(text[slice(*after)])
    if before[1] < after[0]:
        return Cues("between", {f"{left} {right}": _GENERAL})
    if left[-1].isalnum() and right[0].isalnum() and (cues := _unspaced(left, right)):
        return cues
    first, second = _shape(left[-1]), _shape(right[0])
    particular = [f"{left}|{right}|", f"{left}|{second}", f"{first}|{right}"]
    general = f"{first} {second} {after[1] == len(text)}"
    return Cues("between", dict.fromkeys(particular, 1.0) | {general: _GENERAL})


class Divider:
    """What finds the parts of a text, from the tokens of the rules."""

    def __init__(self, division: Division) -> None:
        self._weights = division.weights
        self._cuts_in = lru_cache(2**16)(self._cuts)

    def __call__(self, text: str, tokens: Sequence[Span]) -> list[list[Span]]:
        """Return the parts of each token."""
        if not (self._weights and tokens):
            return [[span] for span in tokens]
        between = (self._decided(cues_between(text, *pair)) for pair in pairwise(tokens))
        found: list[list[Span]] = []
        for (start, end), before in zip(tokens, [Gap.AS_RULED, *between], strict=True):
            is_spaced = bool(found) and found[-1][-1][1] < start
            if before == Gap.AS_RULED or (is_spaced and before == Gap.BETWEEN_WORDS):
                before = Gap.BETWEEN_TOKENS
            cuts = [(0, before), *self._cuts_in(text[start:end]), (end - start, before)]
            for (first, gap), (last, _) in pairwise(cuts):
                found += [[]] * (gap == Gap.BETWEEN_TOKENS)
                opens = found[-1].pop()[0] if gap == Gap.INSIDE_WORD else start + first
                found[-1].append((opens, start + last))
        return found

    def _cuts(self, token: str) -> list[tuple[int, Gap]]:
        gaps = ((at, self._decided(cues)) for at, cues in cues_inside(token))
        return [(at, gap) for at, gap in gaps if gap > Gap.INSIDE_WORD]

    def _decided(self, cues: Cues) -> Gap:
        scores = [0.0] * len(Gap)
        for cue, value in (cues.values | {"": 1}).items():
            for gap, weight in enumerate(self._weights.get(digest_of(cues.kind + cue), ())):
                scores[gap] += value * weight
        return Gap(scores.index(max(scores)))


def _inside(left: str, right: str) -> Cues:
    sides = [
        {f"|{right}": _GENERAL, f"{left[-1:]}|{right}$": 1.0, f"{left[-2:]}|{right}$$": 1.0},
        {f"{left}|": _GENERAL, f"^{left}|{right[:1]}": 1.0, f"^^{left}|{right[:2]}": 1.0},
    ]
    values = {f"^{left}|{right}$": _PARTICULAR}
    for clitic, cues in zip((right, left), sides, strict=True):
        values |= cues if len(clitic) <= _LONGEST_CLITIC else {}
    if not (left[-1].isalnum() and right[0].isalnum()):
        values[f"{_shape(left[-1])} {_shape(right[0])}"] = 1
    return Cues("inside", values, list(sides[len(left) >= len(right)]))


def _unspaced(left: str, right: str) -> Cues | None:
    if not UNSPACED_SIGN.search(left[-1] + right[0]):
        return None
    window = f"{left[-2:]:>2}{right[:2]:<2}"
    scripts = [name(sign, "").partition(" ")[0] + category(sign) for sign in window]
    cues = [f"{start}{window[start:end]}" for start, end in _WINDOWS]
    cues += [" ".join(scripts[1:3]), " ".join(scripts)]
    return Cues("unspaced", dict.fromkeys(cues, 1.0))


def _shape(sign: str) -> str:
    return "0" if sign.isdecimal() else "a" if category(sign)[0] in "LMN" else sign
