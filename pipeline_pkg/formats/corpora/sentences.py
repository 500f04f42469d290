"""Running text, cut into sentences by Punkt (Kiss and Strunk 2006), which learns from the text."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from pipeline_pkg.core.startup import import_nltk
from pipeline_pkg.formats.text import read_lines

# Punkt learns abbreviations from this much of the text.
_LEARNT_CHARACTERS = 1_000_000
_STOPS = ".?!\u0589\u061f\u06d4\u0964\u0965\u104b\u1362\u1367\u17d4\u3002\uff01\uff1f\u037e"
# These need no space after them.
_WIDE_STOP = re.compile("([\u3002\uff01\uff1f]+(?: ?[\u300d\u300f\u201d\uff09])*)")


def read_sentences(path: Path) -> Iterator[tuple[int, str]]:
    """Yield each sentence with its paragraph's first line. Only an empty line ends a paragraph."""
    import_nltk()
    from nltk.tokenize.punkt import PunktLanguageVars, PunktSentenceTokenizer, PunktTrainer

    class Stops(PunktLanguageVars):
        sent_end_chars = tuple(_STOPS)

    start, size = [], 0
    for _, text in _paragraphs(path):
        start.append(text[: _LEARNT_CHARACTERS - size])
        if (size := size + len(text)) >= _LEARNT_CHARACTERS:
            break
    learnt = PunktTrainer("\n\n".join(start), lang_vars=Stops()).get_params()
    splitter = PunktSentenceTokenizer(learnt, lang_vars=Stops())
    for line, text in _paragraphs(path):
        for part in _WIDE_STOP.sub("\\1\n", text).split("\n"):
            yield from ((line, sentence.strip()) for sentence in splitter.tokenize(part))


def _paragraphs(path: Path) -> Iterator[tuple[int, str]]:
    for has_text, block in groupby(
        enumerate(read_lines(path), 1), lambda item: bool(item[1].strip())
    ):
        if has_text:
            numbers, lines = zip(*block, strict=True)
            yield numbers[0], " ".join(" ".join(lines).split())
