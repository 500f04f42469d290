"""A forest's derivations from the likeliest down, found lazily (Huang and Chiang 2005)."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from heapq import heapify, heappop, heappush
from itertools import count
from typing import Any, NamedTuple

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc.lexicon import Item
from pipeline_pkg.minimalist.derivation import Derivation

# A small forest can pack one derivation of a billion items.
MAX_ITEMS = 100_000

# A node, and a place among its derivations
_Choice = tuple[Hashable, int]


class Graph(NamedTuple):
    goal: Hashable
    # A node's ways to be built: an item's number, or its children
    edges: Callable[[Any], Sequence[int | tuple[Hashable, ...]]]
    best: Callable[[Any], float]  # the score of a node's likeliest derivation


class _Way(NamedTuple):
    cost: float
    edge: int
    ranks: tuple[int, ...]  # which derivation of each child


class _Node:
    def __init__(self, edges: Sequence[Any], firsts: list[_Way]) -> None:
        self.edges, self.heap = edges, firsts
        heapify(self.heap)
        self.found: list[_Way] = []
        # The neighbours of the last one found, which are scored only if another is wanted
        self.waiting: list[tuple[int, tuple[int, ...]]] = []

    def may_yet_find(self, rank: int) -> bool:
        return rank >= len(self.found) and bool(self.heap or self.waiting)

    def children(self, edge: int, ranks: tuple[int, ...]) -> list[_Choice]:
        return list(zip(self.edges[edge], ranks, strict=True)) if ranks else []


class Ranking:
    """Derivations, best first. It keeps stacks, as a forest may be deeper than Python's."""

    def __init__(self, graph: Graph, items: Sequence[Item], weights: Sequence[float]) -> None:
        self._graph, self._items, self._weights = graph, items, weights
        self._nodes: dict[Hashable, _Node] = {}
        self._built: dict[_Choice, tuple[Derivation, int]] = {}

    def __iter__(self) -> Iterator[tuple[float, Derivation]]:
        for rank in count():
            if not (way := self._way(self._graph.goal, rank)):
                return
            derivation, size = self._build((self._graph.goal, rank))
            if size > MAX_ITEMS:
                which = f"derivation {rank + 1}" if rank else "the best derivation"
                raise InputError(
                    f"{which} has over {MAX_ITEMS:,} items, and is too large to write out. "
                    "Use --count, or fewer empty items."
                )
            yield -way.cost, derivation

    def _node(self, name: Hashable) -> _Node:
        if name not in self._nodes:
            edges = self._graph.edges(name)
            firsts = [
                _Way(-self._weights[edge], index, ())
                if isinstance(edge, int)
                else _Way(-sum(map(self._graph.best, edge)), index, (0,) * len(edge))
                for index, edge in enumerate(edges)
            ]
            self._nodes[name] = _Node(edges, firsts)
        return self._nodes[name]

    def _way(self, name: Hashable, rank: int) -> _Way | None:
        stack = [(name, rank)]
        while stack:
            node = self._node(stack[-1][0])
            if not node.may_yet_find(stack[-1][1]):
                stack.pop()
            elif node.waiting:
                children = node.children(*node.waiting[-1])
                if needed := [(c, at) for c, at in children if self._node(c).may_yet_find(at)]:
                    stack += needed
                    continue
                ways = [self._node(child).found[at : at + 1] for child, at in children]
                edge, ranks = node.waiting.pop()
                if all(ways):
                    heappush(node.heap, _Way(sum(way.cost for [way] in ways), edge, ranks))
            else:
                node.found.append(way := heappop(node.heap))
                # Raising a rank only where the later ones are 0 reaches each pair once.
                node.waiting = [
                    (way.edge, (*way.ranks[:at], child_rank + 1, *way.ranks[at + 1 :]))
                    for at, child_rank in enumerate(way.ranks)
                    if not any(way.ranks[at + 1 :])
                ]
        return next(iter(self._node(name).found[rank : rank + 1]), None)

    def _build(self, goal: _Choice) -> tuple[Derivation, int]:
        stack = [goal]
        while stack:
            choice = stack.pop()
            node, way = self._node(choice[0]), self._way(*choice)
            if way is None or choice in self._built:
                continue
            children = node.children(way.edge, way.ranks)
            if needed := [child for child in children if child not in self._built]:
                stack += [choice, *needed]
            elif children:
                (head, *arguments), sizes = zip(
                    *map(self._built.__getitem__, children), strict=True
                )
                made = Derivation(head.item, (*head.arguments, *arguments))
                self._built[choice] = made, sum(sizes)
            else:
                self._built[choice] = Derivation(self._items[node.edges[way.edge]]), 1
        return self._built[goal]
