"""Parses that need no model. The priors and the report's rows of these names come from here."""

from collections.abc import Callable, Iterable
from random import Random

from pipeline_pkg.base.settings import Predicts
from pipeline_pkg.doc.tree import ROOT, Constituent, Tree


def from_spans(nodes: Iterable[Constituent], length: int) -> Tree:
    """Complete a binary tree that has no heads. By convention, a phrase's first word heads it."""
    spans = {(word, word + 1): Constituent(word, word + 1) for word in range(length)}
    spans |= {(node.start, node.end): node for node in nodes}
    ordered = sorted(spans.values(), key=lambda node: (node.start, -node.end))
    heads = [ROOT] * length
    for start, end, *_ in ordered:
        heads[start + 1 : end] = [start] * (end - start - 1)
    return Tree(ordered, heads)


def right_branching(length: int) -> Tree:
    """Return the tree in which each word depends on the previous one."""
    return from_spans((Constituent(start, length) for start in range(length)), length)


def left_branching(length: int) -> Tree:
    """Return the tree in which each word depends on the next one."""
    tree = from_spans((Constituent(0, end + 1) for end in range(length)), length)
    return Tree(tree.constituents, [*range(1, length), ROOT][:length])


# Each trivial row of a table: its parser, and the half of the parse that is scored
TRIVIAL: dict[str, tuple[Callable[[int], Tree], Predicts]] = {
    "right_branching": (right_branching, "constituents"),
    "left_branching": (left_branching, "constituents"),
    "previous_word": (right_branching, "dependencies"),
    "next_word": (left_branching, "dependencies"),
}


def best_binary(constituents: Iterable[Constituent], length: int) -> Tree:
    """Keep every span, and branch to the right where a phrase has more than two children."""
    spans = {(node.start, node.end) for node in constituents}
    nodes, pending = [], [(0, length)] if length else []
    while pending:
        start, end = pending.pop()
        nodes.append(Constituent(start, end))
        if end - start > 1:
            split = max(
                (s for s in range(start + 1, end) if (start, s) in spans), default=start + 1
            )
            pending += [(start, split), (split, end)]
    return from_spans(nodes, length)


def random_parse(length: int, random: Random) -> Tree:
    nodes, heads = [], [ROOT] * length

    def build(start: int, end: int) -> int:
        nodes.append(Constituent(start, end))
        if end - start == 1:
            return start
        split = random.randrange(start + 1, end)
        head, dependent = random.sample([build(start, split), build(split, end)], 2)
        heads[dependent] = head
        return head

    build(0, length)
    return Tree(nodes, heads)
