"""Plain text: a sentence a line, or running text."""

import logging
from collections.abc import Iterable, Sequence

from pipeline_pkg.base.settings import MAX_TOKENS
from pipeline_pkg.io.records import Found, Request, captions_of, untokenised
from pipeline_pkg.io.text import read_lines
from pipeline_pkg.tokenise.sentences import sentences_in, split_sentences

log = logging.getLogger(__name__)

SUFFIXES = ()
DESCRIPTION, REMEDY = "running text, with a paragraph on each line", "--split-sentences"
_PARAGRAPH_SENTENCES = 3


def read(request: Request) -> Found:
    return sentences_on(read_lines(request.path), request)


def sentences_on(lines: Iterable[str], request: Request) -> Found:
    """Yield a sentence for each line, even an empty one, with the line's number as its id."""
    paragraphs = []
    for line, text in split_sentences(lines) if request.is_running else enumerate(lines, 1):
        if request.has_captions and text.strip():
            yield from captions_of(f"line {line}", text)
            continue
        if request.is_running is False and _is_paragraph(text):
            paragraphs.append(line)
        yield untokenised(text, line, sent_id="" if request.is_running else line)
    if paragraphs and not request.format:
        log.warning(
            "Of the lines of %s, %d may hold several sentences (first: line %d), and each is "
            "parsed as one. For running text, give --split-sentences.",
            *(request.path, len(paragraphs), paragraphs[0]),
        )


def resembles(top: Sequence[str], request: Request) -> bool:
    lines = list(filter(None, top))
    several = sum(sentences_in(line) > 1 or _is_paragraph(line) for line in lines)
    is_long = 2 * sum(map(_is_paragraph, lines)) > len(lines)
    return request.is_running is False and (is_long or several == len(lines) > _PARAGRAPH_SENTENCES)


def _is_paragraph(line: str) -> bool:
    return sentences_in(line) >= _PARAGRAPH_SENTENCES or line.count(" ") >= MAX_TOKENS
