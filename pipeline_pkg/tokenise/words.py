"""Cutting text into tokens: by one rule for any language, or by spaCy's for a named one."""

import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from typing import Any

import regex

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.settings import MAX_CHARACTERS
from pipeline_pkg.doc import Sentence, Token
from pipeline_pkg.doc.words import INVISIBLE

# The ISO 639 code for an undetermined language
NEUTRAL = "und"

_SEGMENTERS = ("zh", "ja", "th")
_PACKAGES = {"ja": "sudachipy sudachidict_core", "th": "pythainlp", "vi": "pyvi", "ko": "natto-py"}
# Scripts that leave no space between words, and how many signs a word of theirs seldom passes
_SCRIPTS = {
    r"\p{Han}\p{Hiragana}\p{Katakana}": 5,
    r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}": 15,
}
_UNSPACED = {regex.compile(f"[{script}]+"): most for script, most in _SCRIPTS.items()}
UNSPACED_SIGN = regex.compile(f"[{''.join(_SCRIPTS)}]")
_LOOSE = re.compile(rf"(?<=\S)[\u0300-\u036f{INVISIBLE}]+")
_TOKEN = regex.compile(
    rf"""(?:https?://|www\.)\S*[\w/] | \d+(?:[.,:/]\d+)+
    # What an earlier tokeniser left between spaces: a clitic, an abbreviation or a Penn bracket
    | (?<!\S)(?:['\u2019]\p{{L}}{{1,2}} | \p{{L}}{{1,2}}['\u2019]
        | (?:\p{{L}}\.){{2,}} | -[LR][RSC]B-)(?!\S)
    # A word with any hyphens and apostrophes inside. Some scripts part words by an invisible sign.
    | \w+(?:(?:[-'\u2019\u00b7\u05f3\u05f4\u2010\u2011]
        | (?<!{UNSPACED_SIGN.pattern})[{INVISIBLE}]+)\w+)*
    | (?![\s{INVISIBLE}])(\X)\1*""",
    regex.VERBOSE,
)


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


def is_segmented(text: str) -> bool:
    """Say whether a text in such a script has had spaces put between its words."""
    chunks = text.split()
    return sum(map(bool, map(UNSPACED_SIGN.search, chunks))) > 1 and not is_unsegmented(chunks)


def spacy_language(code: str) -> Any:
    from spacy.util import get_lang_class

    try:
        return get_lang_class(code)
    except ImportError as error:
        raise InputError(
            f"spaCy has no language {code!r}. Give one of its codes, such as en, or {NEUTRAL}."
        ) from error


class Tokeniser:
    """What gives a sentence its tokens, unless its file has. spaCy is loaded at first need."""

    def __init__(self, language: str, at_spaces: bool = False) -> None:
        self._language, self._at_spaces = language, at_spaces

    def __call__(self, sentence: Sentence) -> Sentence:
        if sentence.tokens:
            return sentence
        text = sentence.text
        forms = text.split() if self._at_spaces or len(text) > MAX_CHARACTERS else self._cut(text)
        return sentence.with_tokens(list(map(Token, forms)))

    @cached_property
    def _cut(self) -> Callable[[str], list[str]]:
        return make_tokeniser(self._language)


def make_tokeniser(language: str) -> Callable[[str], list[str]]:
    """Return a tokeniser that keeps hyphenated words whole, and segments no text twice."""
    if language == NEUTRAL:
        return _neutral
    spacy_language(language)
    by_spacy = cache(partial(_spacy_tokeniser, language))

    def tokenise(text: str) -> list[str]:
        if language in _SEGMENTERS and is_segmented(text):
            return _neutral(text)
        if text.isascii() or not _LOOSE.search(text):
            return [token.text for token in by_spacy()(text) if not token.is_space]
        # spaCy's rules do not see a letter through an accent or an invisible sign after it.
        hidden = {at for match in _LOOSE.finditer(text) for at in range(*match.span())}
        places = [at for at in range(len(text) + 1) if at not in hidden]
        found = (token for token in by_spacy()(_LOOSE.sub("", text)) if not token.is_space)
        return [text[places[token.idx] : places[token.idx + len(token)]] for token in found]

    return tokenise


def _neutral(text: str) -> list[str]:
    return [match[0] for match in _TOKEN.finditer(text)]


def _spacy_tokeniser(language: str) -> Any:
    from spacy.util import compile_infix_regex

    try:
        pipeline = spacy_language(language).from_config()
    except ImportError as error:
        remedy = f"pip install {_PACKAGES[language]}" if language in _PACKAGES else str(error)
        raise InputError(
            f"spaCy's tokeniser for {language!r} is missing. Put spaces between the words and give "
            f"--tokenized, or install it: {' '.join(remedy.split())}"
        ) from error
    tokeniser = pipeline.tokenizer
    if hasattr(tokeniser, "infix_finditer"):
        infixes = compile_infix_regex(pipeline.Defaults.infixes or [])

        def split_points(text: str) -> list[re.Match[str]]:
            return [match for match in infixes.finditer(text) if match[0] != "-"]

        tokeniser.infix_finditer = split_points
    return tokeniser
