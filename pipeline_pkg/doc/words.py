"""Words as the model sees them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

UNKNOWN, NUMBER = "<unk>", "<num>"
PENN_ESCAPES = {"(": "-LRB-", ")": "-RRB-", "[": "-LSB-", "]": "-RSB-", "{": "-LCB-", "}": "-RCB-"}

_TO_PENN = str.maketrans(PENN_ESCAPES)
_FROM_PENN = {name: bracket for bracket, name in PENN_ESCAPES.items()}
_NUMERAL = re.compile(r"\d+([.,:/]\d+)*")
# Not the joiners U+200C and U+200D, which some scripts spell with
INVISIBLE = (
    "\xad\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
)
_RESPELT = str.maketrans("\u2019\xb4\u2010\u2011", "''--", INVISIBLE)
# Ligatures, and wide, narrow and positional forms. NFKC on all signs would merge those of the IPA.
_PRESENTED = re.compile("[\ufb00-\ufdf9\ufe80-\uffee]+")
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# Unicode files these under punctuation, but they are read aloud as words.
_SPOKEN_SIGNS = "#%&@"
# A no-break space that is inside a word: between groups of digits, or before a Mongolian suffix
BINDING_SPACE = r"(?<=\d)[\xa0\u2007\u202f](?=\d{3}(?!\d))|\u202f(?=[\u1820-\u18aa])"
_CHUNK = re.compile(rf"\S+(?:(?:{BINDING_SPACE})\S+)*")
# A line of fewer words that each have a capital is more likely a name.
_TITLE_WORDS = 4


def chunks_of(text: str) -> list[str]:
    """Return what stands between the spaces of a text."""
    return text.split() if text.isascii() else _CHUNK.findall(text)


def squeezed(text: str) -> str:
    """Put a text on one line, with single spaces."""
    return " ".join(chunks_of(text))


def is_punctuation(token: str) -> bool:
    return not token.isalnum() and _is_mark(token)


@lru_cache(2**10)
def _is_mark(token: str) -> bool:
    return token in PENN_ESCAPES.values() or all(
        sign == "`" or (unicodedata.category(sign)[0] == "P" and sign not in _SPOKEN_SIGNS)
        for sign in token
    )


def escape(token: str) -> str:
    """Write a token as a leaf of a Penn tree."""
    return token.translate(_TO_PENN)


def unescape(token: str) -> str:
    return _FROM_PENN.get(token, token)


def printable(text: str) -> str:
    """Replace what would drive a terminal, or break XML."""
    return _UNPRINTABLE.sub("\ufffd", text)


def fold(word: str) -> str:
    """Remove the differences that come from typing, such as case and invisible signs."""
    if word.isascii():
        return word.lower()
    plain = _PRESENTED.sub(lambda match: unicodedata.normalize("NFKC", match[0]), word)
    # The capital of Turkish's i leaves a second dot behind.
    plain = plain.translate(_RESPELT).lower().replace("i\u0307", "i")
    return unicodedata.normalize("NFC", plain) or word


def is_same_word(first: str, second: str) -> bool:
    """Allow for Penn's escapes too."""
    spellings = (fold(escape(word)).replace("\\/", "/") for word in (first, second))
    return first == second or len(set(spellings)) == 1


def find_leaves(leaves: Sequence[str], tokens: Sequence[str]) -> list[int]:
    """Return the positions of the leaves among the tokens, as far as they can be found in order."""
    kept: list[int] = []
    # Nearly always, they are spelt just as the tokens are.
    with suppress(ValueError):
        at = -1
        return [at := tokens.index(leaf, at + 1) for leaf in leaves]
    for index, token in enumerate(tokens):
        if len(kept) < len(leaves) and is_same_word(token, leaves[len(kept)]):
            kept.append(index)
    return kept


def in_sentence_case(forms: Sequence[str]) -> Sequence[str]:
    """Lower a line that is all in capitals, or in title case, in which they mark no name."""
    cased = [form for form in forms if form[:1].swapcase() != form[:1]]
    is_shouted = len(cased) > 1 and all(map(str.isupper, cased))
    is_title = len(cased) >= _TITLE_WORDS and all(form[0].isupper() for form in cased)
    if not (is_shouted or is_title):
        return forms
    first, lowered = forms.index(cased[0]), [form.lower().replace("i\u0307", "i") for form in forms]
    lowered[first] = forms[first][0] + lowered[first][1:]
    return lowered


def normalise(word: str) -> str:
    return NUMBER if _NUMERAL.fullmatch(word) else fold(word)


class Vocabulary:
    """Normalised words and their ids. The unknown word comes first."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(words)
        # An older model's words may have spellings that are now one. The commoner wins.
        self._ids = {fold(word): index for index, word in reversed(list(enumerate(self.words)))}

    def __len__(self) -> int:
        return len(self.words)

    def encode(self, words: Sequence[str]) -> list[int]:
        return [self._ids.get(normalise(word), 0) for word in words]


@dataclass(frozen=True)
class Language:
    """spaCy's lemmas and stop words as plain tables, so that a model needs no spaCy."""

    lemmas: dict[str, str]
    stop_words: frozenset[str]

    def lemma(self, word: str) -> str:
        word = fold(word)
        return self.lemmas.get(word, word)

    def is_stop(self, word: str) -> bool:
        return fold(word) in self.stop_words
