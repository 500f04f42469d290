"""Dependency trees that can be cut and rearranged, and the phrases that they imply."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from math import inf
from typing import NamedTuple

from pipeline_pkg.doc.tree import ROOT

# A head takes its dependents in this order, which gives a phrase for each.
_TIGHTEST_FIRST = [
    "compound flat fixed goeswith clf",
    "amod nummod",
    "det nmod:poss",
    "obj iobj xcomp ccomp",
    "obl advmod advcl",
    "nmod acl appos",
    "conj",
    "cop aux",
    "case",
    "nsubj csubj expl",
    "mark",
    "cc parataxis discourse vocative",
    "punct",
]
LOOSENESS = defaultdict(
    lambda: 5, {name: rank for rank, names in enumerate(_TIGHTEST_FIRST) for name in names.split()}
)


class Node(NamedTuple):
    word: str
    tag: str
    head: int
    relation: str
    row: int = -1  # of its encoding, if it has one


Tree = list[Node]


def words_of(trees: Iterable[Tree]) -> list[list[str]]:
    return [[node.word for node in tree] for tree in trees]


def dependents(tree: Tree) -> list[list[int]]:
    """List each word's dependents, and last, at the index ROOT, the root."""
    found: list[list[int]] = [[] for _ in range(len(tree) + 1)]
    for index, node in enumerate(tree):
        found[node.head].append(index)
    return found


def select(tree: Tree, order: Sequence[int]) -> Tree:
    """Keep some words, in a new order. The one whose head is left out becomes the root."""
    place = {old: new for new, old in enumerate(order)}
    return [
        Node(word, tag, place.get(head, ROOT), relation if head in place else "root", row)
        for word, tag, head, relation, row in map(tree.__getitem__, order)
    ]


def without(tree: Tree, is_unwanted: Callable[[Node], bool]) -> Tree:
    """Remove words, except for those that hold the tree together."""
    needed = {node.head for node in tree} | {dependents(tree)[ROOT][0]}
    return select(tree, [i for i, node in enumerate(tree) if i in needed or not is_unwanted(node)])


def up_to(trees: Iterable[Tree], tokens: float) -> list[Tree]:
    """Take trees until they have so many tokens."""
    taken = []
    for tree in trees:
        if tokens <= 0:
            break
        taken.append(tree)
        tokens -= len(tree)
    return taken


def phrases(tree: Tree) -> list[tuple[int, int]]:
    """Return binary phrases as their first and last words. None starts or ends with punctuation."""
    found, below = [], dependents(tree)

    def looseness(side: list[int]) -> float:
        return LOOSENESS[tree[side[-1]].relation] if side else inf

    def build(head: int) -> tuple[int, int]:
        dependents = [word for word in below[head] if below[word] or tree[word].tag != "PUNCT"]
        left, right = [w for w in dependents if w < head], [w for w in dependents[::-1] if w > head]
        first = last = head
        while left or right:
            start, end = build((right if looseness(right) <= looseness(left) else left).pop())
            first, last = min(first, start), max(last, end)
            found.append((first, last))
        return first, last

    build(below[ROOT][0])
    return found
