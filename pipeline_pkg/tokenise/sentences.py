"""Running text, cut into sentences by Punkt (Kiss and Strunk 2006), which learns from the text."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby

import regex

# Punkt learns abbreviations from this much of the text.
_LEARNT_CHARACTERS = 1_000_000
_STOPS = ".?!\u0589\u061f\u06d4\u0964\u0965\u104b\u1362\u1367\u17d4\u3002\uff01\uff1f\u037e"
# These need no space after them.
_WIDE_STOP = re.compile("([\u3002\uff01\uff1f]+(?: ?[\u300d\u300f\u201d\uff09])*)")
# The number of a paragraph or an item, as in 1., 2.3., iv. and (a).
_NUMBER = re.compile(r"[(\[§]? ?(\d+(\.\d+)*|[IVXLC]+|[ivx]+|[A-Za-z])[)\]]?\.")
# A short word with a capital may be a title, as Dr. is.
_BREAK = regex.compile(rf"(?:\w{{3}}| \p{{Ll}}{{2}})[{_STOPS}]['\"\u201d\xbb)]* \W?(\w)")


def split_sentences(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield each sentence with its paragraph's first line. Only an empty line ends a paragraph."""
    from nltk.tokenize.punkt import PunktLanguageVars, PunktSentenceTokenizer, PunktTrainer

    class Stops(PunktLanguageVars):
        sent_end_chars = tuple(_STOPS)

    paragraphs, start, size = _paragraphs(lines), [], 0
    while size < _LEARNT_CHARACTERS and (paragraph := next(paragraphs, None)):
        start.append(paragraph)
        size += len(paragraph[1])
    sample = "\n\n".join(text for _, text in start)[:_LEARNT_CHARACTERS]
    learnt = PunktTrainer(sample, lang_vars=Stops()).get_params()
    splitter, number = PunktSentenceTokenizer(learnt, lang_vars=Stops()), ""
    line = 0
    for line, text in chain(start, paragraphs):
        parts = _WIDE_STOP.sub("\\1\n", text).split("\n")
        for sentence in (found.strip() for part in parts for found in splitter.tokenize(part)):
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


def _paragraphs(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    for has_text, block in groupby(enumerate(lines, 1), lambda item: bool(item[1].strip())):
        if has_text:
            numbers, texts = zip(*block, strict=True)
            yield numbers[0], " ".join(" ".join(texts).split())
