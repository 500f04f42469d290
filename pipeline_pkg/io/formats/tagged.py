"""A sentence a line, with a tag on each token, as in cat/NN."""

import re
from collections.abc import Sequence

from pipeline_pkg.doc import Sentence, Token
from pipeline_pkg.io.conllu_writer import with_universal_tag
from pipeline_pkg.io.records import Found, Request
from pipeline_pkg.io.text import read_lines

SUFFIXES, DESCRIPTION = (".pos",), "tagged text"
_TAGGED = re.compile(r"(\S+)[/_]([A-Z][A-Z$+-]{0,7}\d?|[.,:$#()]|``|''|-[LR]RB-)")


def read(request: Request) -> Found:
    for line, text in enumerate(read_lines(request.path), 1):
        found = ((item, _TAGGED.fullmatch(item)) for item in text.split())
        tokens = (Token(match[1], upos=match[2]) if match else Token(item) for item, match in found)
        yield Sentence(line=line).with_tokens(list(map(with_universal_tag, tokens)))


def resembles(top: Sequence[str], request: Request) -> bool:
    tokens = " ".join(top).split()
    return len(tokens) > 2 and sum(map(bool, map(_TAGGED.fullmatch, tokens))) > 0.9 * len(tokens)
