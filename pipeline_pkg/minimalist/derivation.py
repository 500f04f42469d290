"""A derivation, and the words, derived tree and dependencies that it gives."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from pipeline_pkg.doc.lexicon import EMPTY, RAISERS, SELECTORS, Item, Kind, split_feature
from pipeline_pkg.doc.tree import ROOT
from pipeline_pkg.io.drawing import Node

# The label of a head that has another raised into it
_COMPLEX = "+"
# By its next licensee: a mover's arrow, and its later licensees
_Waiting = dict[str, tuple[int, list[str]]]


class Derivation(NamedTuple):
    """An item, and a phrase for each of its selectors. Movement follows from the features."""

    item: Item
    arguments: "tuple[Derivation, ...]" = ()

    def items(self) -> Iterator[Item]:
        pending = [self]
        while pending:
            yield (derivation := pending.pop()).item
            pending += derivation.arguments

    def tree(self) -> Node:
        """Return its merges and moves, with an arrow from each mover to the step that moves it."""
        arrows = count(1)

        def build(step: Derivation, raised: tuple[int, ...]) -> tuple[Node, _Waiting]:
            node, arguments = Node(str(step.item), leaves=raised), iter(step.arguments)
            waiting: _Waiting = {}
            for kind, name in map(split_feature, step.item.features):
                if kind in SELECTORS:
                    head, phrase = (next(arrows),) * (kind in RAISERS), next(arguments)
                    below, inside = build(phrase, head)
                    waiting |= inside
                    below = wait(below, phrase.item.names(Kind.LICENSEE), waiting)
                    node = Node("merge", [node._replace(is_head=True), below], lands=head)
                elif kind is Kind.LICENSOR:
                    arrow, further = waiting.pop(name)
                    node = Node("move", [node._replace(is_head=True)], lands=(arrow,))
                    node = wait(node, further, waiting)
            return node, waiting

        def wait(node: Node, licensees: list[str], waiting: _Waiting) -> Node:
            if not licensees:
                return node
            waiting[licensees[0]] = (arrow := next(arrows)), licensees[1:]
            return node._replace(leaves=(*node.leaves, arrow))

        return build(self, ())[0]

    def saying(self, words: Sequence[str]) -> "Derivation":
        """Put a sentence's own words in the place of the classes that stood for them."""
        said = iter([word for _, word in sorted(zip(derive(self).order, words, strict=True))])

        def build(step: Derivation) -> Derivation:
            item = step.item._replace(word=step.item.word and next(said))
            return Derivation(item, tuple([build(phrase) for phrase in step.arguments]))

        return build(self)


class CrashError(Exception):
    """A licensor finds no mover, a licensee is left over, or two movers compete."""


class Derived(NamedTuple):
    words: list[str]
    heads: list[int]
    tree: Node  # `<` and `>` point to the head, and `t1` is the trace of the phrase marked 1
    order: list[int]  # each word's place among the derivation's, which run head first


class _Chain(NamedTuple):
    tree: Node
    words: list[int]  # in the order in which they are said
    features: tuple[str, ...]
    trace: int = 0
    head: Sequence[int] = ()  # the words of its head, with any that were raised there
    arrow: tuple[int, ...] = ()  # the one from its latest trace


def derive(derivation: Derivation) -> Derived:
    """Build the tree. A selector heads its argument. An empty one passes on its first's head."""
    words: list[str] = []
    governors: dict[int, int] = {}
    traces, arrows = count(1), count(1)

    def build(node: Derivation) -> tuple[_Chain, dict[str, _Chain], int | None]:
        head = len(words) if node.item.word else None
        words.extend(filter(None, [node.item.word]))
        said = [] if head is None else [head]
        chain = _Chain(Node(node.item.word or EMPTY), said, node.item.features, head=said)
        movers: dict[str, _Chain] = {}
        arguments = iter(node.arguments)
        for kind, name in map(split_feature, node.item.features):
            if kind is Kind.CATEGORY:
                break
            if kind is Kind.LICENSOR:
                if f"-{name}" not in movers:
                    raise CrashError
                other, carried = movers.pop(f"-{name}"), []
            else:
                other, inside, dependent = build(next(arguments))
                carried = list(inside.values())
                if head is not None and dependent is not None:
                    governors[dependent] = head
                head = dependent if head is None else head
                if kind in RAISERS:
                    marks = next(traces), next(arrows)
                    chain, other = _raise_head(chain, other, kind is Kind.HEAD_BEFORE, *marks)
            if rest := other.features[1:]:
                trace, arrow = other.trace or next(traces), (next(arrows),)
                carried.append(other._replace(features=rest, trace=trace, arrow=arrow))
                other = _Chain(Node(f"t{trace}", leaves=arrow, lands=other.arrow), [], ())
            elif other.trace:
                other = other._replace(tree=Node(str(other.trace), [other.tree], lands=other.arrow))
            for mover in carried:
                if movers.setdefault(mover.features[0], mover) is not mover:
                    raise CrashError
            chain = _join(chain, other, kind is Kind.RIGHT or kind in RAISERS)
        return chain, movers, head

    chain, movers, _ = build(derivation)
    if movers or len(chain.features) > 1:
        raise CrashError
    position = {ROOT: ROOT} | {word: index for index, word in enumerate(chain.words)}
    heads = [position[governors.get(word, ROOT)] for word in chain.words]
    return Derived([words[word] for word in chain.words], heads, chain.tree, chain.words)


def _raise_head(
    host: _Chain, phrase: _Chain, is_before: bool, trace: int, arrow: int
) -> tuple[_Chain, _Chain]:
    """Return the two after the phrase's head has joined the host, which is still one item."""

    def cut(node: Node) -> tuple[Node, Node]:
        if not node.children or node.label == _COMPLEX:
            return node._replace(is_head=False), Node(f"t{trace}", (), node.is_head, (arrow,))
        found, left = cut(next(child for child in node.children if child.is_head))
        return found, node._replace(children=[left if c.is_head else c for c in node.children])

    raised, remnant = cut(phrase.tree)
    order = 1 if is_before else -1
    trees = [Node(str(trace), [raised], lands=(arrow,)), host.tree._replace(is_head=True)][::order]
    said = [word for part in [phrase.head, host.words][::order] for word in part]
    return (
        host._replace(tree=Node(_COMPLEX, trees), words=said, head=said),
        phrase._replace(tree=remnant, words=[w for w in phrase.words if w not in phrase.head]),
    )


def _join(head: _Chain, other: _Chain, on_right: bool) -> _Chain:
    order = 1 if on_right else -1
    trees = [head.tree._replace(is_head=True), other.tree][::order]
    first, second = [head.words, other.words][::order]
    return _Chain(
        Node("<" if on_right else ">", trees), first + second, head.features[1:], 0, head.head
    )
