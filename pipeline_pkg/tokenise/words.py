"""Cutting text into tokens: by one rule for any language, or by spaCy's for a named one."""

import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from typing import Any

import regex

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.settings import MAX_CHARACTERS
from pipeline_pkg.doc import Sentence, Token
from pipeline_pkg.doc.division import Division
from pipeline_pkg.doc.sentence import tokens_from
from pipeline_pkg.doc.words import INVISIBLE, chunks_of, fold
from pipeline_pkg.tokenise.gaps import Divider, Span
from pipeline_pkg.tokenise.neutral import UNSPACED, UNSPACED_SIGN, WHOLE, tokens_of, words_in
from pipeline_pkg.tokenise.recutting import recut

# The ISO 639 code for an undetermined language
NEUTRAL = "und"

_SEGMENTERS = ("zh", "ja", "th")
_PACKAGES = {"ja": "sudachipy sudachidict_core", "th": "pythainlp", "vi": "pyvi", "ko": "natto-py"}
# How many signs a word seldom passes, in each kind of script that leaves no space between words
_UNSPACED = {regex.compile(f"[{s}]+"): most for s, most in zip(UNSPACED, (5, 15), strict=True)}
_LOOSE = re.compile(rf"(?<=\S)[\u0300-\u036f{INVISIBLE}]+")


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
    """What gives a sentence its tokens, unless a treebank has. spaCy is loaded at first need.

    `letters` are marks that the language spells with, and `division` is what examples have shown.
    """

    def __init__(
        self,
        language: str,
        at_spaces: bool = False,
        letters: str = "",
        division: Division | None = None,
    ) -> None:
        self._language, self._at_spaces = language, at_spaces
        self._has_clitic_sign = language == NEUTRAL and "=" not in letters
        self._division = division or Division()
        self._divider = Divider(self._division)
        mark = f"[{regex.escape(letters, special_only=False)}]"
        # At the end of a word, a stop is still a stop.
        pattern = rf"{mark}(?={mark}{{0,3}}\w)|(?<=\w{mark}{{0,3}})(?![.?!]){mark}"
        self._letter = regex.compile(pattern) if letters else None

    def __call__(self, sentence: Sentence) -> Sentence:
        given = sentence.tokens
        if given and not self._may_divide(sentence):
            return sentence
        text = sentence.text
        if self._at_spaces or len(text) > MAX_CHARACTERS:
            return sentence.with_tokens(given or list(map(Token, chunks_of(text))))
        if not (given or self._letter or any(self._division) or "=" in text):
            return sentence.with_tokens(tokens_from(self._cut(text)))._replace(multiwords=())
        spans = spans_of(text, sentence.forms) if given else self.spans(text)
        divided = self._divider(text, spans)
        forms = [text[parts[0][0] : parts[-1][1]] for parts in divided]
        tokens, multiwords = list[Token](), []
        for token, parts in zip(
            recut(given, forms) if given else map(Token, forms), divided, strict=True
        ):
            words = [w for span in parts for w in self._words(text[slice(*span)], len(parts) > 1)]
            if words[1:]:
                name = f"{len(tokens) + 1}-{len(tokens) + len(words)}"
                multiwords.append(Token(token.form, misc=token.misc, id=name))
            tokens += (
                (recut([token], words) if given else map(Token, words)) if words[1:] else [token]
            )
        return sentence.with_tokens(tokens)._replace(multiwords=multiwords or ())

    def spans(self, text: str) -> list[Span]:
        """Return the tokens of the rules alone."""
        masked = self._letter.sub("x", text) if self._letter else text
        return spans_of(masked, self._cut(masked))

    def _may_divide(self, sentence: Sentence) -> bool:
        return (
            sentence.is_divisible
            and (any(self._division) or "=" in sentence.text)
            and "".join(sentence.forms) == "".join(sentence.text.split())
        )

    def _words(self, part: str, is_bound: bool) -> Sequence[str]:
        known = self._division.respellings
        if known and (words := known.get(key_of(part, is_bound))):
            return [words[0].capitalize(), *words[1:]] if part[0].isupper() else words
        return words_in(part) if self._has_clitic_sign else [part]

    @cached_property
    def _cut(self) -> Callable[[str], list[str]]:
        return make_tokeniser(self._language)


def make_tokeniser(language: str) -> Callable[[str], list[str]]:
    """Return a tokeniser that keeps hyphenated words whole, and segments no text twice."""
    if language == NEUTRAL:
        return tokens_of
    spacy_language(language)
    by_spacy = cache(partial(_spacy_tokeniser, language))

    def tokenise(text: str) -> list[str]:
        if language in _SEGMENTERS and is_segmented(text):
            return tokens_of(text)
        parts = enumerate(WHOLE.split(text))
        return [token for at, part in parts for token in ([part] if at % 2 else cut(part))]

    def cut(text: str) -> list[str]:
        if text.isascii() or not _LOOSE.search(text):
            return [token.text for token in by_spacy()(text) if not token.is_space]
        # spaCy's rules do not see a letter through an accent or an invisible sign after it.
        hidden = {at for match in _LOOSE.finditer(text) for at in range(*match.span())}
        places = [at for at in range(len(text) + 1) if at not in hidden]
        found = (token for token in by_spacy()(_LOOSE.sub("", text)) if not token.is_space)
        return [text[places[token.idx] : places[token.idx + len(token)]] for token in found]

    return tokenise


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


def spans_of(text: str, forms: Sequence[str]) -> list[Span]:
    spans = [(0, 0)]
    for form in forms:
        start = text.index(form, spans[-1][1])
        spans.append((start, start + len(form)))
    return spans[1:]


def key_of(part: str, is_bound: bool = False) -> str:
    """A part of a multiword token may stand for another word than it does alone."""
    return " " * is_bound + fold(part)
