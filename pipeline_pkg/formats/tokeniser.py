"""Cutting text into tokens: by one rule for any language, or by spaCy's for a named one."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import regex

from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.startup import without

# The ISO 639 code for an undetermined language
NEUTRAL = "und"

# An address, a number, a word with any hyphens and apostrophes inside, or a run of one other sign
_TOKEN = regex.compile(
    r"""(?:https?://|www\.)\S*[\w/] | \d+(?:[.,:/]\d+)+
    | \w+(?:[-'\u2019\u00b7\u00ad\u05f3\u05f4]\w+)* | (?![\s\u200b])(\X)\1*""",
    regex.VERBOSE,
)
# Scripts that leave no space between words, and how many signs a word of theirs seldom passes
_UNSPACED = {
    regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]+"): 5,
    regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]+"): 15,
}


def is_unsegmented(tokens: Sequence[str]) -> bool:
    """Say whether most of a text is in runs of such a script that are too long to be words."""
    runs = (
        len(run)
        for script, most in _UNSPACED.items()
        for token in tokens
        for run in script.findall(token)
        if len(run) > most
    )
    return 2 * sum(runs) > sum(map(len, tokens))


def blank_pipeline(language: str) -> Any:
    with without("torch"):
        import spacy

    try:
        return spacy.blank(language)
    except ImportError as error:
        raise InputError(
            f"spaCy cannot tokenise the language {language!r} here. Set `language` to one of its "
            "codes, such as en, and install any package that spaCy lists for it."
        ) from error


def make_tokeniser(language: str) -> Callable[[str], list[str]]:
    """Hyphenated words stay whole."""
    if language == NEUTRAL:
        return lambda text: [match[0] for match in _TOKEN.finditer(text)]
    pipeline = blank_pipeline(language)
    from spacy.util import compile_infix_regex

    tokeniser: Any = pipeline.tokenizer
    if hasattr(tokeniser, "infix_finditer"):
        infixes = compile_infix_regex(pipeline.Defaults.infixes or [])

        def split_points(text: str) -> list[re.Match[str]]:
            return [match for match in infixes.finditer(text) if match[0] != "-"]

        tokeniser.infix_finditer = split_points
    return lambda text: [token.text for token in tokeniser(text) if not token.is_space]
