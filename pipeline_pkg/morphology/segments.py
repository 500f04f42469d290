"""A glossed word in parts, each with its letters, its morpheme and its gloss."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache, partial
from itertools import pairwise
from math import inf
from typing import NamedTuple

from pipeline_pkg.doc import Token
from pipeline_pkg.doc.evidence import GLOSS, MORPHEMES
from pipeline_pkg.doc.glosses import parse_gloss

# As FLEx writes a gloss that is not known
UNKNOWN = "***"
LONGEST_WORD = 40
_BOUNDARY = re.compile(r"(?<=[^-=~])([-=~]+)(?=[^-=~])")


class Glossed(NamedTuple):
    form: str  # in small letters
    morphemes: str  # empty where only the gloss is cut
    gloss: str


class Segment(NamedTuple):
    letters: str
    morpheme: str
    gloss: str
    boundary: str = "-"  # before it, unless it comes first

    @property
    def is_stem(self) -> bool:
        return _is_lexical(self.gloss)


def as_written(token: Token) -> Glossed:
    return Glossed(token.form.lower(), token.note(MORPHEMES), token.note(GLOSS))


def stem_of(word: Glossed) -> str:
    """Return the longest morpheme with a lexical gloss. A word of one morpheme is its own stem."""
    pairs = _paired(word) if any(map(str.isalnum, word.gloss)) else []
    stems = (m for m, gloss in pairs if (_is_lexical(gloss) or not pairs[1:]) and gloss != UNKNOWN)
    return max(stems, key=len, default="").strip("-=~* ").lower()


def _paired(word: Glossed) -> list[tuple[str, str]]:
    """Return each morpheme with its gloss, if those or the word's own hyphens match."""
    glosses, morphemes = _parts(word.gloss)[0], _parts(word.morphemes or word.form)[0]
    if not (glosses[1:] or word.morphemes):
        return [(word.form, word.gloss)]
    return list(zip(morphemes, glosses, strict=True)) if len(morphemes) == len(glosses) else []


def _cut_at_morphemes(word: Glossed) -> list[Segment]:
    if not (pairs := _paired(word)) or _is_long(word):
        return []
    letters = [morpheme.lower() for morpheme, _ in pairs]
    if "".join(letters) != word.form:
        letters = best_cuts(word.form, [partial(_likeness, part) for part in letters])
    rows = zip(letters, pairs, _parts(word.gloss)[1], strict=True)
    return [Segment(part, *pair, boundary) for part, pair, boundary in rows]


def segmented(words: Iterable[Glossed]) -> dict[Glossed, list[Segment]]:
    """Cut each word at its morphemes, or else by which letters go with each gloss in the text."""
    found = {word: _cut_at_morphemes(word) for word in words}
    uncut = [word for word, cut in found.items() if not (cut or _is_long(word))]
    glosses, runs, pairs = Counter[str](), Counter[str](), Counter[tuple[str, str]]()
    for word in (word for word in found if uncut and not _is_long(word)):
        parts, form = set(_parts(word.gloss)[0]), word.form
        inside = {form[start:end] for end in range(len(form) + 1) for start in range(end)}
        glosses.update(parts)
        runs.update(inside)
        pairs.update((part, run) for part in parts for run in inside)

    def affinity(gloss: str, letters: str) -> float:
        if not letters:
            return -1 if _is_lexical(gloss) else 0
        # The word itself is left out, or every part of a rare word would fit.
        together = pairs[gloss, letters] - 1
        shares = together / glosses[gloss] * (together / runs[letters]) ** 0.5
        return shares * len(letters) ** 0.5 + 1e-3 * len(letters) * _is_lexical(gloss)

    for word in uncut:
        in_order, boundaries = _parts(word.gloss)
        letters = best_cuts(word.form, [partial(affinity, gloss) for gloss in in_order])
        found[word] = list(map(Segment, letters, [""] * len(letters), in_order, boundaries))
    return {word: cut or [Segment(*word)] for word, cut in found.items()}


def best_cuts(form: str, scores: Sequence[Callable[[str], float]]) -> list[str]:
    """Cut a form into a run of letters for each score, which may be empty, for the highest sum."""
    best: list[tuple[float, tuple[int, ...]]] = [(0, (0,)), *[(-inf, ())] * len(form)]
    for score in scores:
        best = [
            max(
                (total + score(form[start:end]), (*cuts, end))
                for start, (total, cuts) in enumerate(best[: end + 1])
                if cuts
            )
            for end in range(len(form) + 1)
        ]
    return [form[start:end] for start, end in pairwise(best[-1][1])]


def _is_long(word: Glossed) -> bool:
    return max(len(word.form), len(word.morphemes) // 2, len(word.gloss) // 5) > LONGEST_WORD


def _parts(text: str) -> tuple[list[str], list[str]]:
    found = _BOUNDARY.split(text)
    return found[::2], ["-", *found[1::2]]


@lru_cache(2**14)
def _is_lexical(gloss: str) -> bool:
    return gloss == UNKNOWN or bool(parse_gloss(gloss).words)


def _likeness(morpheme: str, letters: str) -> float:
    matcher = SequenceMatcher(None, morpheme, letters, autojunk=False)
    return matcher.ratio() * (len(morpheme) + len(letters)) - 0.1 * abs(
        len(morpheme) - len(letters)
    )
