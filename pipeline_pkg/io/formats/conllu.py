"""CoNLL-U and CoNLL-X, parsed or not."""

import re
from collections.abc import Sequence

from pipeline_pkg.doc.drafts import unparsed, work_in
from pipeline_pkg.io.conllu import read_conllu
from pipeline_pkg.io.conllu_writer import with_universal_tag
from pipeline_pkg.io.records import Found, Request
from pipeline_pkg.io.text import suffix_of

SUFFIXES, DESCRIPTION = (".conllu", ".conllx", ".conll"), "CoNLL-U"
_FIRST_ROW = re.compile(r"(1(-\d+)?|0\.1)((\t[^\t]*){7,}|(?=.* _ )( +\S+){9})")


def read(request: Request) -> Found:
    """Read all but the tree, and any other cell that an earlier draft had from a model."""
    is_ud = not request.has_captions and suffix_of(request.path) not in SUFFIXES[1:]
    for sentence in read_conllu(request.path, is_ud):
        sentence = unparsed(work_in(sentence, only_guesses=True))
        yield sentence._replace(tokens=list(map(with_universal_tag, sentence.tokens)))


def resembles(top: Sequence[str], request: Request) -> bool:
    rows = (line for line in top if line[:1] not in "#")
    first = next(rows, "1\t")
    is_numbered = top[0].startswith("# sent_id") and re.match(r"1(-\d+)?\s", first)
    return bool(is_numbered or _FIRST_ROW.fullmatch(first))
