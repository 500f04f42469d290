"""A packed forest: all of a sentence's derivations, ready for any weights."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, log, prod

from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.lexicon import Item
from pipeline_pkg.minimalist.derivation import Derivation

# A small forest can pack one derivation of a billion items.
MAX_ITEMS = 100_000

# A way to build a node: an item's number, a move's one child, or a merge's selector and argument
Edge = int | tuple[int, ...]


@dataclass(frozen=True)
class Forest:
    """Children come before their parents, and the goal last. No parse leaves it empty."""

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

    def best(self, items: Sequence[Item], weights: Sequence[float]) -> Derivation:
        scores: list[float] = []
        sizes: list[int] = []
        found: list[Derivation] = []
        for edges in self.nodes:
            edge = max(edges, key=lambda edge: _score(edge, weights, scores))
            scores.append(_score(edge, weights, scores))
            sizes.append(1 if isinstance(edge, int) else sum(sizes[child] for child in edge))
            if isinstance(edge, int):
                found.append(Derivation(items[edge]))
            else:
                head, *arguments = (found[child] for child in edge)
                found.append(Derivation(head.item, (*head.arguments, *arguments)))
        if sizes[-1] > MAX_ITEMS:
            raise InputError(
                f"the best derivation has over {MAX_ITEMS:,} items, and is too large to write out. "
                "Use --count, or fewer empty items."
            )
        return found[-1]


def _score(edge: Edge, weights: Sequence[float], nodes: Sequence[float]) -> float:
    return weights[edge] if isinstance(edge, int) else sum(nodes[child] for child in edge)
