"""Cutting a translation into words, in whatever language it is."""

from collections.abc import Callable

import regex

from pipeline_pkg.base.settings import MAX_CHARACTERS
from pipeline_pkg.tokenise.neutral import UNSPACED_SIGN

# An elided word as in l'eau, a clitic as in man's, a number, a word or a sign
_WORD = regex.compile(
    r"""\b\p{L}{1,2}['\u2019](?=\p{L}{3}) | (?<=\p{L})['\u2019]\p{L}{1,2}\b
    | \d+(?:[.,:]\d+)+ | \w+ | (\S)\1*""",
    regex.VERBOSE,
)


def words_of_translation(text: str, segment: Callable[[str], list[str]]) -> list[str]:
    """`segment` cuts a run of a script that has no spaces."""
    found = (match[0] for match in _WORD.finditer(text[:MAX_CHARACTERS]))
    return [part for run in found for part in (segment(run) if UNSPACED_SIGN.match(run) else [run])]
