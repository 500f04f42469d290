"""Putting punctuation back into a parse of the words."""

from bisect import bisect_left
from collections.abc import Sequence

from pipeline_pkg.core.parse import ROOT, UNLABELLED, Constituent, Parse

PUNCTUATION = "PUNCT"


def attach_punctuation(parse: Parse, positions: Sequence[int], length: int) -> Parse:
    """Widen a parse of the tokens at `positions` to all `length` tokens.

    A mark joins the smallest constituent around it, and depends on that constituent's head.
    Marks at either end join the whole sentence.
    """
    if len(positions) == length:
        return parse
    marks = sorted(set(range(length)) - set(positions))
    leaves = [Constituent(mark, mark + 1, PUNCTUATION) for mark in marks]
    if not positions:
        return Parse([Constituent(0, length, UNLABELLED), *leaves], [ROOT] + [0] * (length - 1))

    top, *below = parse.constituents
    nodes = [top._replace(start=0, end=length), *leaves]
    nodes += [n._replace(start=positions[n.start], end=positions[n.end - 1] + 1) for n in below]
    heads = [ROOT] * length
    certainty: list[float | None] = [None] * length
    for word, head in enumerate(parse.heads):
        heads[positions[word]] = ROOT if head == ROOT else positions[head]
        if parse.head_probabilities:
            certainty[positions[word]] = parse.head_probabilities[word]
    governors = _governors_of_gaps(parse)
    for mark in marks:
        heads[mark] = positions[governors[bisect_left(positions, mark)]]
    return Parse(sorted(nodes, key=lambda node: (node.start, -node.end)), heads, certainty)


def _governors_of_gaps(parse: Parse) -> list[int]:
    """For the gap before each word, and after the last, the head of the smallest span around it."""
    governors = [parse.heads.index(ROOT)] * (len(parse.heads) + 1)
    for start, end, *_ in parse.constituents[1:]:
        # Brackets and heads that were decoded apart can leave a span several heads.
        head = next(word for word in range(start, end) if not start <= parse.heads[word] < end)
        governors[start + 1 : end] = [head] * (end - start - 1)
    return governors
