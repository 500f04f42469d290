"""Vertical text: a token a line, and an empty line after each sentence."""

from collections.abc import Sequence
from itertools import groupby

from pipeline_pkg.doc import Sentence, is_punctuation
from pipeline_pkg.io.records import Found, Request
from pipeline_pkg.io.text import read_lines

SUFFIXES, DESCRIPTION = (), "vertical text, with a word on each line"


def read(request: Request) -> Found:
    lines = enumerate(map(str.strip, read_lines(request.path)), 1)
    for has_text, block in groupby(lines, lambda item: bool(item[1])):
        if has_text:
            numbers, forms = zip(*block, strict=True)
            yield Sentence.of(forms, line=numbers[0])


def resembles(top: Sequence[str], request: Request) -> bool:
    """Tell it from a list of words, which is not in blocks and has no line for a full stop."""
    blocks = [list(block) for has_text, block in groupby(top, bool) if has_text]
    lines = [line for block in blocks for line in block]
    has_stops = any(len(block) > 2 and is_punctuation(block[-1]) for block in blocks)
    is_divided = len(blocks) > 1 and len(lines) > 2 * len(blocks)
    is_narrow = all(len(line.split()) == 1 and len(line) < 40 for line in lines)
    return is_narrow and (has_stops or is_divided) and not request.is_running
