"""What `parse`, `score` and `grammar` read: a sentence a line, or CoNLL-U."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from pipeline_pkg.core.sentence import Utterance
from pipeline_pkg.formats.text import STANDARD_INPUT, read_lines, suffix_of
from pipeline_pkg.formats.trees import conll

MAX_LINE = 1_000_000


def read_utterances(path: Path) -> Iterator[Utterance]:
    """Read no further ahead than it takes to know the format. A line of text has no tokens yet."""
    lines = enumerate(read_lines(path, MAX_LINE), 1)
    top: list[tuple[int, str]] = []
    for number, line in lines:
        if not line.strip() and not top and path == STANDARD_INPUT:
            # The program that wrote it may be waiting for the answer.
            yield Utterance(number, [])
            continue
        top.append((number, line))
        if line.strip()[:1] not in ("", "#"):
            break
    if suffix_of(path) in conll.SUFFIXES or conll.fits(line.strip() for _, line in top):
        yield from conll.records_of(chain(top, lines), path)
    else:
        yield from (Utterance(number, [], line.strip()) for number, line in chain(top, lines))
