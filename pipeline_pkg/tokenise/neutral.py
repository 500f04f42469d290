"""The tokeniser for any language: Unicode's classes of word characters (UAX #29), tailored.

Unicode would cut at a hyphen, between any two signs of a script that has no spaces, and before
the apostrophe that ends a word. None of those suits a treebank.
"""

from collections.abc import Iterator

import regex

from pipeline_pkg.doc.words import BINDING_SPACE, INVISIBLE

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}", r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
UNSPACED_SIGN = regex.compile(f"[{''.join(UNSPACED)}]")
# Also tone letters, raised and lowered numbers of tones, and the mark of a Tibetan syllable
_LETTER = r"[\w\p{WB=ALetter}\p{WB=Extend}\xb2\xb3\xb9\u2070-\u2089\u0f0b\u0f0c]"
_JOINER = rf"""(?: [-'\u2018\u2019\u00b7\u05f4\u2010\u2011] | {BINDING_SPACE}
    # A stop or a colon before a capital more likely lacks a space.
    | (?<=\p{{L}}\p{{M}}*) [.\p{{WB=MidLetter}}] (?=\p{{Ll}})
    | (?<=\p{{L}}[\p{{M}}\p{{Sk}}\p{{No}}]*) = (?=[\p{{L}}\p{{Sk}}])
    | (?<=\d) [.,:/\p{{WB=MidNum}}] (?=\d)
    | (?<=\p{{WB=Hebrew_Letter}}\p{{M}}*) " (?=\p{{WB=Hebrew_Letter}})
    # Some scripts part words by an invisible sign.
    | (?<!{UNSPACED_SIGN.pattern}) [{INVISIBLE}\p{{WB=Format}}]+ )"""
_NAME_OR_TAG = r"(?<![\w&])[@\#]\p{L}\w*"
# What spaCy's tokenisers would cut, too
WHOLE = regex.compile(rf"({_NAME_OR_TAG}|(?<!\w)\d+(?:(?:{BINDING_SPACE})\d+)+(?:[.,]\d+)?)")
_TOKEN = regex.compile(
    rf"""(?:https?://|www\.)\S*[\w/] | (?<![\w.+-])\w[\w.+-]{{0,63}}@\w[\w-]*(?:\.\w[\w-]*)+
    | {_NAME_OR_TAG} | (?<!\S)[:;]-?[()DP](?![\w()])
    # What an earlier tokeniser left between spaces: an abbreviation or a Penn bracket
    | (?<!\S)(?:(?:\p{{L}}\.){{2,}} | -[LR][RSC]B-)(?!\S)
    # A clitic may have its sign on either side.
    | (?P<word> (?:(?<!\S)=(?=\p{{L}}))? {_LETTER}+ (?:{_JOINER} {_LETTER}+)* (?:(?<!\d)=(?!\S))? )
    | (?![\s{INVISIBLE}\p{{WB=Format}}])(?P<sign>\S(?=\s)|\X)(?P=sign)*""",
    regex.VERBOSE,
)
_APOSTROPHES, _OPENING_QUOTES = ("'", "\u2019"), ("\u2018", "\u201a")
_CLITIC = regex.compile(r"(?<=[^=\d])=(?=[^=\d])")


def tokens_of(text: str) -> list[str]:
    tokens: list[str] = []
    if not any(sign in text for sign in _APOSTROPHES):
        # No token has a plain space, and most are letters between two.
        for chunk in text.split(" "):
            tokens += [chunk] if chunk.isalpha() else [m[0] for m in _TOKEN.finditer(chunk)]
        return tokens
    found = list(_TOKEN.finditer(text))
    # The place of each match that goes on with the token before it
    attached = set(map(max, _apostrophes_of_words(found)))
    for at, match in enumerate(found):
        if at in attached:
            tokens[-1] += match[0]
        else:
            tokens.append(match[0])
    return tokens


def words_in(token: str) -> list[str]:
    """Divide a token at the signs of its clitics, as in the Leipzig Glossing Rules."""
    return _CLITIC.split(token) if "=" in token and "/" not in token else [token]


def _apostrophes_of_words(found: list[regex.Match[str]]) -> Iterator[tuple[int, int]]:
    """Yield the place of each apostrophe at the edge of a word, with that word's.

    It is a letter or marks an elision, unless it is one of a pair of quotes. Straight ones are
    quotes only around more than one token.
    """

    def touches(first: int) -> bool:
        return 0 <= first < len(found) - 1 and found[first].end() == found[first + 1].start()

    def are_letters(first: str, last: str) -> bool:
        """Clitics as in 's and l', or words that have more of them inside."""
        return len(first + last) <= 2 or any(sign in first + last for sign in _APOSTROPHES)

    opened: int | None = None
    for at, match in enumerate(found):
        if match[0] in _OPENING_QUOTES:
            opened = at
        elif match[0] in _APOSTROPHES:
            is_last = touches(at - 1) and found[at - 1]["word"]
            is_first = touches(at) and found[at + 1]["word"]
            if is_first:
                if opened is not None and found[opened][0] in _OPENING_QUOTES:
                    yield at, at + 1
                    continue
                yield from [(opened, opened + 1)] if opened is not None else []
                opened = at
            elif opened is None:
                yield from [(at, at - 1)] if is_last else []
            elif touches(at - 1):
                is_straight = found[opened][0] in _APOSTROPHES and is_last
                if is_straight and (
                    at == opened + 2 or are_letters(found[opened + 1][0], found[at - 1][0])
                ):
                    yield from [(opened, opened + 1), (at, at - 1)]
                opened = None
    if opened is not None and found[opened][0] in _APOSTROPHES:
        yield opened, opened + 1
