"""A packed forest: all of a sentence's derivations, ready for any weights."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import exp, inf, log, prod

from pipeline_pkg.doc.lexicon import Item
from pipeline_pkg.minimalist.derivation import Derivation
from pipeline_pkg.minimalist.ranking import Graph, Ranking

# A way to build a node: an item's number, a move's one child, or a merge's selector and argument
Edge = int | tuple[int, ...]


@dataclass(frozen=True)
class Forest:
    """A sentence's derivations, packed. Children come before parents, and the goal last."""

    nodes: list[list[Edge]]

    def __bool__(self) -> bool:
        return bool(self.nodes)

    def count(self) -> int:
        counts: list[int] = []
        for edges in self.nodes:
            counts.append(
                sum(1 if isinstance(e, int) else prod(counts[c] for c in e) for e in edges)
            )
        return counts[-1] if counts else 0

    def inside(self, weights: Sequence[float]) -> list[float]:
        """From each item's log weight to each node's log sum over its derivations."""
        inside: list[float] = []
        for edges in self.nodes:
            scores = [_score(edge, weights, inside) for edge in edges]
            top = max(scores)
            inside.append(top + log(sum(exp(score - top) for score in scores)))
        return inside

    def expected_counts(self, weights: Sequence[float]) -> tuple[float, dict[int, float]]:
        """Return the log of the total weight, and how often each item is expected to be used."""
        inside, counts = self.inside(weights), defaultdict[int, float](float)
        # Outside times inside over the total, which cannot overflow
        uses = [0.0] * (len(inside) - 1) + [1.0]
        for node in reversed(range(len(inside))):
            for edge in self.nodes[node]:
                share = uses[node] * exp(_score(edge, weights, inside) - inside[node])
                if isinstance(edge, int):
                    counts[edge] += share
                else:
                    for child in edge:
                        uses[child] += share
        return inside[-1], counts

    def total(self, weights: Sequence[float]) -> float:
        return self.inside(weights)[-1] if self else -inf

    def ranked(
        self, items: Sequence[Item], weights: Sequence[float]
    ) -> Iterable[tuple[float, Derivation]]:
        """Give each derivation with its log weight, from the likeliest down."""
        best: list[float] = []
        for edges in self.nodes:
            best.append(max(_score(edge, weights, best) for edge in edges))
        graph = Graph(len(best) - 1, self.nodes.__getitem__, best.__getitem__)
        return Ranking(graph, items, weights) if self else ()


def _score(edge: Edge, weights: Sequence[float], nodes: Sequence[float]) -> float:
    return weights[edge] if isinstance(edge, int) else sum(nodes[child] for child in edge)
