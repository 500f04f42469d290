"""Examples that change the text itself: they split a line, merge lines, or mend a spelling."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.evidence import TRANSLATION
from pipeline_pkg.doc.sentence import split_comment
from pipeline_pkg.tokenise.recutting import recut

# The share of letters in common, from which two texts with one id are one sentence
_ALIKE = 0.8
# What only the first part of a line keeps
_OPENING = ("newdoc", "newdoc id", "newpar", "newpar id")


class Line(NamedTuple):
    """What is needed of a line of the text, to find its examples."""

    letters: str
    name: str  # its sent_id
    is_open: bool  # as nobody has edited it


class Revision(NamedTuple):
    """Some examples, which take the place of so many lines."""

    size: int
    examples: Sequence[Sentence]


def revisions_of(
    lines: Sequence[Line], examples: Sequence[Sentence], strays: Collection[int]
) -> dict[int, Revision]:
    """Return each by its first line. `strays` are the places of examples that match no line."""
    letters = [example.spellings[0] for example in examples]
    known, left, found = set(letters), set(strays), {}
    by_start, by_name = defaultdict(list), defaultdict[str | None, list[int]](list)
    for at, example in enumerate(examples):
        by_start[letters[at][:2]].append(at)
        by_name[example.comment("sent_id")] += [at] * (at in left)

    def regrouped(first: int) -> Iterator[tuple[int, range]]:
        for start in [*by_start[lines[first].letters[:2]], *by_start[lines[first].letters[:1]]]:
            if (sizes := _common_run(lines, first, letters, start)) and not left.isdisjoint(
                taken := range(start, start + sizes[1])
            ):
                yield sizes[0], taken

    def mended(first: int) -> Iterator[tuple[int, range]]:
        line = lines[first]
        for at in by_name[line.name] if line.is_open and line.letters not in known else ():
            likeness = SequenceMatcher(None, line.letters, letters[at], autojunk=False)
            if at in left and likeness.real_quick_ratio() >= _ALIKE <= likeness.ratio():
                yield 1, range(at, at + 1)

    covered: set[int] = set()
    for matches in (regrouped, mended):
        for first in (first for first in range(len(lines)) if left and first not in covered):
            for size, taken in islice(matches(first), 1):
                found[first] = Revision(size, [examples[at] for at in taken])
                covered.update(range(first, first + size))
                left.difference_update(taken)
    return found


def revised(
    text: Iterable[tuple[Sentence, Sentence]], revisions: dict[int, Revision]
) -> Iterator[tuple[Sentence, Sentence]]:
    """Yield each line with its parse. A line that an example has made has an empty one."""
    pairs = enumerate(text)
    for at, pair in pairs:
        if at not in revisions:
            yield pair
            continue
        lines = [pair[0], *(line for _, (line, _) in islice(pairs, revisions[at].size - 1))]
        yield from ((line, Sentence()) for line in _as_lines(revisions[at].examples, lines))


def _common_run(
    lines: Sequence[Line], first: int, examples: Sequence[str], start: int
) -> tuple[int, int] | None:
    """Return the fewest lines, and the fewest examples, that have the same letters."""
    line, example, text, given = first, start, "", ""
    while not text or text != given:
        if len(text) <= len(given) and line < len(lines) and lines[line].is_open:
            text, line = text + lines[line].letters, line + 1
        elif len(text) > len(given) and example < len(examples):
            given, example = given + examples[example], example + 1
        else:
            return None
        if not (text.startswith(given) or given.startswith(text)):
            return None
    return line - first, example - start


def _as_lines(examples: Sequence[Sentence], lines: Sequence[Sentence]) -> Iterator[Sentence]:
    """Give the examples' words what the lines had: their comments, and their words' cells."""
    whole = lines[0]
    for key, value in (split_comment(comment) for line in lines[1:] for comment in line.comments):
        if key not in (*_OPENING, "sent_id", "text") and value:
            before = whole.comment(key)
            is_new = before and (key == TRANSLATION or value != before)
            whole = whole.with_comment(key, f"{before} {value}" if is_new else value)
    given = [token for line in lines for token in line.tokens]
    cells = iter(recut(given, [form for example in examples for form in example.forms]))
    for at, example in enumerate(examples):
        tokens = list(islice(cells, len(example.tokens)))
        line = (whole.without_comments(*_OPENING) if at else whole).with_tokens(tokens)
        line = line.with_comment("text", example.text)
        yield line._replace(multiwords=example.multiwords)
