"""Taking punctuation out of a sentence, and putting it back into a parse of the words."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from pipeline_pkg.core.parse import ROOT, UNLABELLED, Constituent, Parse
from pipeline_pkg.core.words import is_punctuation, is_same_word

PUNCTUATION = "PUNCT"


def word_positions(tokens: Sequence[str]) -> list[int]:
    return [i for i, token in enumerate(tokens) if token.strip() and not is_punctuation(token)]


def find_leaves(leaves: Sequence[str], tokens: Sequence[str]) -> list[int]:
    """Return the positions of the leaves among the tokens, as far as they can be found in order."""
    kept: list[int] = []
    for index, token in enumerate(tokens):
        if len(kept) < len(leaves) and is_same_word(token, leaves[len(kept)]):
            kept.append(index)
    return kept


def attach_punctuation(parse: Parse, positions: Sequence[int], length: int) -> Parse:
    """Widen a parse of the tokens at `positions` to all `length` tokens.

    A mark joins the smallest constituent around it, and marks at either end the whole sentence.
    Unless the parse says otherwise, it depends on that constituent's head.
    """
    if len(positions) == length:
        return parse
    marks = sorted(set(range(length)) - set(positions))
    leaves = [Constituent(mark, mark + 1, PUNCTUATION) for mark in marks]

    def widened(values: Sequence[Any], of_marks: Any) -> list[Any]:
        known = dict(zip(positions, values, strict=True))
        return [known.get(token, of_marks) for token in range(length)]

    tags = None if parse.tags is None else widened(parse.tags, PUNCTUATION)
    relations = None if parse.relations is None else widened(parse.relations, "punct")
    if not positions:
        nodes, heads = [Constituent(0, length, UNLABELLED), *leaves], [ROOT] + [0] * (length - 1)
        return Parse(nodes, heads, None, tags, relations and ["root", *relations[1:]])

    top, *below = parse.constituents
    nodes = [top._replace(start=0, end=length), *leaves]
    nodes += [n._replace(start=positions[n.start], end=positions[n.end - 1] + 1) for n in below]
    nodes.sort(key=lambda node: (node.start, -node.end))
    heads = widened([ROOT if head == ROOT else positions[head] for head in parse.heads], ROOT)
    governors = _governors_of_gaps(parse)
    own = parse.marks or [governors[bisect_left(positions, mark)] for mark in marks]
    for mark, head in zip(marks, own, strict=True):
        heads[mark] = positions[head]
    certainty = widened(parse.head_probabilities or [None] * len(positions), None)
    return Parse(nodes, heads, certainty, tags, relations, None, parse.mark_probabilities)


def _governors_of_gaps(parse: Parse) -> list[int]:
    """For the gap before each word, and after the last, the head of the smallest span around it."""
    governors = [parse.heads.index(ROOT)] * (len(parse.heads) + 1)
    for start, end, *_ in parse.constituents[1:]:
        governors[start + 1 : end] = [parse.head_of(start, end)] * (end - start - 1)
    return governors
