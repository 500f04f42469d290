"""Running text, cut into sentences at Unicode's terminals (UAX #29).

Punkt (Kiss and Strunk 2006) learns from the text which full stops only end an abbreviation.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, pairwise

import regex

from pipeline_pkg.doc.words import INVISIBLE, squeezed

# Abbreviations are learnt from this much of the text.
_LEARNT_CHARACTERS = 1_000_000
# Unicode's, less Myanmar's comma, and with those of Greek, Khmer and Tibetan
_STOP = r"(?!\u104a)[\p{Sentence_Terminal}\u037e\u17d4\u0f0d]"
_BRAHMIC = r"[\p{Devanagari}\p{Bengali}\p{Gurmukhi}\p{Oriya}]"
# What people type for a stop that their keyboard lacks
_TYPED = r"(?<=\p{Greek}\p{M}*); | (?<=\p{Armenian}): | \u1361\u1361 | (?<=\p{Ethiopic}\ ?)::"
_END = regex.compile(
    rf"""(?P<stop> (?:{_STOP})+ | {_TYPED} | (?<={_BRAHMIC}\ ?)\|+ )
    # French and segmented text put a space before a closing quote. German opens with that one.
    (?P<closing> (?: [\p{{Pe}}\p{{Pf}}{INVISIBLE}] | [\p{{Pi}}'"](?!\w)
        | \ [\xbb\u203a\u201d](?!\w) | \ [\u300d\u300f\uff09] )* )""",
    regex.VERBOSE,
)
_NEXT = regex.compile(r"\ ?(?:(?P<pause>\p{SB=SContinue})|[^\w]{0,4}(?P<word>\w*))")
# The number of a paragraph or an item, as in 1., 2.3., iv. and (a).
_NUMBER = re.compile(r"[(\[§]? ?(\d+(\.\d+)*|[IVXLC]+|[ivx]+|[A-Za-z])[)\]]?\.")
# A short word with a capital may be a title, as Dr. is.
_BREAK = regex.compile(rf"(?:\w{{3}}| \p{{Ll}}{{2}}){_STOP}['\"\u201d\xbb)]* \W?(\w)")
# Before the end of a paragraph, a quote or another stop
_LAST_WORD = regex.compile(r"(?<!\S)(\w+)(?:[?!]|\.(?=\n\n|\Z|\s?[\p{Pi}\p{Pf}\"]))")
_BROKEN_WORD = regex.compile(r"(?<!\w)(\w+)([-\xad])\n(?=(\w+))")
# A title is shorter than this share of its paragraph's longest line.
_TITLE_SHARE = 0.6


def split_sentences(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield each sentence with its paragraph's first line. An empty line or a title ends one."""
    paragraphs, start, size = _paragraphs(lines), [], 0
    while size < _LEARNT_CHARACTERS and (paragraph := next(paragraphs, None)):
        start.append(paragraph)
        size += len(paragraph[1])
    splitter = _Splitter("\n\n".join(text for _, text in start)[:_LEARNT_CHARACTERS])
    number, line = "", 0
    for line, text in chain(start, paragraphs):
        for sentence in splitter(text):
            if _NUMBER.fullmatch(sentence):
                number += f"{sentence} "
            else:
                yield line, number + sentence
                number = ""
    if number:
        yield line, number.strip()


def sentences_in(line: str) -> int:
    """Judge how many sentences a line holds, by the stops that no small letter follows."""
    return 1 + sum(not letter.islower() for letter in _BREAK.findall(line))


class _Splitter:
    """What cuts a paragraph, by the habits of a sample of its text."""

    def __init__(self, sample: str) -> None:
        from nltk.tokenize.punkt import PunktSentenceTokenizer, PunktTrainer

        learnt = PunktTrainer(sample).get_params()
        # Punkt takes any short word that mostly ends a sentence for an abbreviation.
        learnt.abbrev_types -= set(map(str.lower, _LAST_WORD.findall(sample)))
        self._punkt = PunktSentenceTokenizer(learnt)
        self._words = set(regex.findall(r"\w+", sample))
        self._has_capitals = not sample.islower()

    def __call__(self, paragraph: str) -> Iterator[str]:
        text = squeezed(_BROKEN_WORD.sub(self._joined, paragraph))
        ends = (match.end() for match in _END.finditer(text) if self._ends_sentence(match))
        return filter(None, (text[a:b].strip() for a, b in pairwise([0, *ends, len(text)])))

    def _joined(self, match: regex.Match[str]) -> str:
        """A hyphen at the end of a line stays, unless it is soft or the word is known without."""
        first, hyphen, second = match.groups()
        return first if hyphen == "\xad" or first + second in self._words else first + hyphen

    def _ends_sentence(self, end: regex.Match[str]) -> bool:
        text, stop = end.string, end["stop"]
        following = _NEXT.match(text, end.end())
        is_spaced = text.startswith(" ", end.end())
        if not following or following["pause"] or (stop.isascii() and not is_spaced):
            return False
        word = following["word"]
        if end["closing"].strip(INVISIBLE) and word[:1].islower() and self._has_capitals:
            return False
        if not stop.endswith("."):
            return True
        last = text[text.rfind(" ", 0, end.start()) + 1 : end.start()]
        if last.isdecimal() and len(last) < 4:
            # An ordinal, as in 14. Mai, unless only a sentence's start explains the capital
            return not word[:1].islower() and word.lower() in self._words
        return bool(self._punkt.text_contains_sentbreak(f"{last}{stop} {word or '_'}"))


def _paragraphs(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    for has_text, block in groupby(enumerate(lines, 1), lambda item: bool(item[1].strip())):
        if has_text:
            numbers, texts = zip(*((number, line.strip()) for number, line in block), strict=True)
            cuts = sorted({0, len(texts), *(at + n for at in _titles(texts) for n in (0, 1))})
            yield from ((numbers[a], "\n".join(texts[a:b])) for a, b in pairwise(cuts))


def _titles(lines: Sequence[str]) -> Iterator[int]:
    """Find the short lines between sentences that no wrapping explains."""
    longest, is_between = max(map(len, lines)), True
    for at, (line, following) in enumerate(pairwise(lines)):
        is_title = (
            is_between
            and len(line) + len(following.split()[0]) < _TITLE_SHARE * longest
            and regex.search(r"[\w)]$", line) is not None
            and not next(filter(str.isalpha, following), "").islower()
        )
        yield from [at] * is_title
        is_between = is_title or any(end.end() == len(line) for end in _END.finditer(line))
