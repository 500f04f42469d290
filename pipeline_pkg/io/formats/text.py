"""Plain text: a sentence a line, or running text."""

import logging
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from pipeline_pkg.base.settings import MAX_TOKENS
from pipeline_pkg.doc.sentence import split_comment
from pipeline_pkg.doc.words import squeezed
from pipeline_pkg.io.records import Broken, Found, Request, captions_of, untokenised
from pipeline_pkg.io.text import read_lines
from pipeline_pkg.tokenise.sentences import sentences_in, split_sentences

log = logging.getLogger(__name__)

SUFFIXES = ()
DESCRIPTION, REMEDY = "running text, with a paragraph on each line", "--split-sentences"
_PARAGRAPH_SENTENCES = 3
# As in CoNLL-U. Any other line that starts with the sign is a sentence.
COMMENT = re.compile(r"\s*# ?(?:new(?:doc|par)(?: id ?=|\s*$)|(?!text ?=)(?<= )[\w\[\]-]+ ?= ?\S)")


def read(request: Request) -> Found:
    return sentences_on(read_lines(request.path), request)


def sentences_on(lines: Iterable[str], request: Request) -> Found:
    """Yield a sentence for each line, even an empty one, with the line's number as its id.

    A comment goes with the next sentence, and leaves its own line empty.
    """
    paragraphs, comments, last = [], deque[tuple[int, str]](), 0

    def without_comments() -> Iterator[str]:
        for number, text in enumerate(lines, 1):
            is_comment = not request.has_captions and COMMENT.match(text)
            comments.extend([(number, f"# {squeezed(text.strip()[1:])}")] if is_comment else [])
            yield "" if is_comment else text

    texts = without_comments()
    for line, text in split_sentences(texts) if request.is_running else enumerate(texts, 1):
        if request.has_captions and text.strip():
            yield from captions_of(f"line {line}", text)
            continue
        if request.is_running is False and _is_paragraph(text):
            paragraphs.append(line)
        given = []
        while comments and comments[0][0] < line and text.strip():
            given.append(comments.popleft()[1])
        keys = [split_comment(comment)[0].removesuffix(" id") for comment in given]
        given += ["# newpar"] * bool(request.is_running and line > last and "newpar" not in keys)
        is_numbered = not (request.is_running or "sent_id" in keys)
        sentence, last = untokenised(text, line, sent_id=line if is_numbered else ""), line
        yield sentence._replace(comments=[*given, *sentence.comments])
    if comments:
        yield Broken(f"line {comments[0][0]}", "no sentence follows this comment. Remove it.")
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
