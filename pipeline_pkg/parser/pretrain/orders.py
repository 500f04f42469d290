"""Synthetic word orders, after the Galactic Dependencies of Wang and Eisner (2016)."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from random import Random

from pipeline_pkg.doc.tree import ROOT
from pipeline_pkg.parser.pretrain.trees import LOOSENESS, Node, Tree, dependents, select

# For each relation, the share of dependents that stand before their head
Order = dict[str, float]

# Each group takes its order from one language. In a few languages, a noun's modifiers are marked
# on another side than a verb's, so `case` and `mark` have a twin for those.
_GROUPS = [
    "nmod nmod:poss acl amod det nummod compound case/noun mark/noun",
    "obj iobj xcomp ccomp obl advcl advmod aux cop nsubj case mark",
]
_MIN_COUNT = 10


def order_of(trees: Iterable[Tree]) -> Order:
    sides = defaultdict(list)
    for tree in trees:
        for index, node in enumerate(tree):
            sides[_kind(tree, node)].append(index < node.head)
    return {
        kind: sum(flags) / len(flags) for kind, flags in sides.items() if len(flags) >= _MIN_COUNT
    }


def random_order(random: Random) -> Order:
    """Draw an order in which a group's heads mostly agree on their side."""
    order = {}
    for group in _GROUPS:
        is_head_final = random.random() < 0.5
        for kind in group.split():
            is_functional = kind.partition("/")[0] in ("case", "mark", "aux", "cop")
            order[kind] = float((is_head_final != is_functional) != (random.random() < 0.2))
    return order | {"nsubj": float(random.random() < 0.85)}


def reorder(trees: list[Tree], orders: Sequence[Order], random: Random) -> list[Tree]:
    """Move dependents across their heads, towards the orders of other languages."""
    native, donor = order_of(trees), random.choice(orders)
    # By a dependent's kind and whether it stands before its head: the chance that it crosses
    crossing = {}
    for group in _GROUPS:
        donor = random.choices([donor, random.choice(orders), native], [5, 4, 1])[0]
        for kind in filter(native.__contains__, group.split()):
            source = random.choice(orders) if random.random() < 0.15 else donor
            now, wanted = native[kind], source.get(kind, native[kind])
            if abs(wanted - now) > 0.25:
                crossing[kind, wanted < now] = abs(wanted - now) / (
                    now if wanted < now else 1 - now
                )
    return [_rearranged(tree, crossing, random) for tree in trees]


def _kind(tree: Tree, node: Node) -> str:
    is_twin = node.relation in ("case", "mark")
    in_modifier = is_twin and tree[node.head].relation in ("nmod", "nmod:poss", "acl")
    return f"{node.relation}/noun" if in_modifier else node.relation


def _rearranged(tree: Tree, crossing: dict[tuple[str, bool], float], random: Random) -> Tree:
    below = dependents(tree)

    def lay_out(head: int, has_crossed: bool) -> list[int]:
        if not below[head]:
            return [head]
        # Each side's dependents, nearest first
        left = [w for w in below[head][::-1] if w < head]
        right = [w for w in below[head] if w > head]
        crossed = [
            word
            for word in left + right
            if random.random() < crossing.get((_kind(tree, tree[word]), word < head), 0)
            or (has_crossed and tree[word].word == ",")
        ]
        for word in crossed:
            old, new = (left, right) if word < head else (right, left)
            rank = LOOSENESS[tree[word].relation] + random.uniform(-1.5, 1.5)
            old.remove(word)
            new.insert(sum(LOOSENESS[tree[other].relation] <= rank for other in new), word)
        before = [
            word for dependent in left[::-1] for word in lay_out(dependent, dependent in crossed)
        ]
        return [
            *before,
            head,
            *(word for dependent in right for word in lay_out(dependent, dependent in crossed)),
        ]

    order = lay_out(below[ROOT][0], False)
    if tree[-1].tag == "PUNCT":
        order.append(order.pop(order.index(len(tree) - 1)))
    return select(tree, order)
