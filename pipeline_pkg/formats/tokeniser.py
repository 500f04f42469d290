"""spaCy's tokeniser, with hyphenated words kept whole."""

import re
from collections.abc import Callable
from typing import Any

import spacy
from spacy.language import Language
from spacy.util import compile_infix_regex

from pipeline_pkg.core.errors import InputError


def blank_pipeline(language: str) -> Language:
    try:
        return spacy.blank(language)
    except ImportError as error:
        raise InputError(
            f"spaCy cannot tokenise the language {language!r} here. Set `language` to one of its "
            "codes, such as en, and install any package that spaCy lists for it."
        ) from error


def make_tokeniser(language: str) -> Callable[[str], list[str]]:
    pipeline = blank_pipeline(language)
    tokeniser: Any = pipeline.tokenizer
    if hasattr(tokeniser, "infix_finditer"):
        infixes = compile_infix_regex(pipeline.Defaults.infixes or [])

        def split_points(text: str) -> list[re.Match[str]]:
            return [match for match in infixes.finditer(text) if match[0] != "-"]

        tokeniser.infix_finditer = split_points
    return lambda text: [token.text for token in tokeniser(text) if not token.is_space]
