"""An agenda parser for merge, move and head movement, under the shortest-move constraint.

A phrase whose head will be raised is built with that head apart, and one span for the rest.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc.lexicon import RAISERS, SELECTORS, Kind, Lexicon, split_feature
from pipeline_pkg.doc.tree import ROOT
from pipeline_pkg.minimalist.forest import Edge, Forest

MAX_WORDS = 250
# Pairs of expressions tried, and expressions built
MAX_STEPS, MAX_NODES = 3_000_000, 300_000


# A moving phrase's next licensee, start, end and features
_Mover = tuple[str, int, int, int]
# A category, and the side and position where two phrases meet. One that will move meets anywhere.
_Place = tuple[str, Kind | None, int | None]


class _Features(NamedTuple):
    """The first of a list of features, and the number of the list that follows it."""

    kind: Kind
    name: str
    rest: int  # 0 for none


class _Expression(NamedTuple):
    start: int
    end: int
    features: int
    movers: tuple[_Mover, ...]  # sorted
    head: int | None  # the head word, kept only under gold dependencies
    apart: tuple[int, int] | None = None  # the span of a head that will be raised


def check_length(words: Sequence[str]) -> None:
    if len(words) > MAX_WORDS:
        raise InputError(f"the sentence is over the limit of {MAX_WORDS} words. Split it.")


class Parser:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.by_word: dict[str, list[tuple[int, int]]] = defaultdict(list)
        numbers = {
            _Features(Kind.CATEGORY, "", 0): 0,
            _Features(Kind.CATEGORY, lexicon.start, 0): 1,
        }
        for index, item in enumerate(lexicon.items):
            rest = 0
            for feature in reversed(item.features):
                rest = numbers.setdefault(_Features(*split_feature(feature), rest), len(numbers))
            self.by_word[item.word].append((index, rest))
        self.features, self.goal = list(numbers), 1
        raised = {name for item in lexicon.items for name in item.names(*RAISERS)}
        self._may_rise = [item.category in raised for item in lexicon.items]

    def parse(self, words: Sequence[str], heads: Sequence[int] | None = None) -> Forest:
        """Find the derivations. With `heads`, keep only those that give these dependencies."""
        check_length(words)
        if not all(word in self.by_word for word in words):
            return Forest([])
        if heads and heads.count(ROOT) != 1:
            return Forest([])
        chart = _Chart(self.features, heads)
        gaps = range(len(words) + 1)
        for start, word in [*enumerate(words), *((gap, "") for gap in gaps)]:
            end, covered = start + bool(word), bool(word) << start
            head = start if heads and word else None
            for index, features in self.by_word.get(word, ()):
                chart.add(_Expression(start, end, features, (), head), covered, index)
                for gap in gaps if self._may_rise[index] else ():
                    chart.add(
                        _Expression(gap, gap, features, (), head, (start, end)), covered, index
                    )
            chart.check_size()
        chart.close()
        root = heads.index(ROOT) if heads else None
        goal = chart.numbers.get(_Expression(0, len(words), self.goal, (), root))
        return Forest([] if goal is None else self._prune(chart, goal))

    def _prune(self, chart: "_Chart", goal: int) -> list[list[Edge]]:
        """Keep what the goal is built from, children first."""
        order: dict[int, int] = {}
        path = {goal: chart.children(goal)}
        while path:
            node = next(reversed(path))
            child = next((child for child in path[node] if child not in order), None)
            if child is None:
                del path[node]
                order[node] = len(order)
            elif child in path:
                raise self._endless(chart, list(path)[list(path).index(child) :])
            else:
                path[child] = chart.children(child)
        return [
            [e if isinstance(e, int) else tuple(order[c] for c in e) for e in chart.edges[node]]
            for node in order
        ]

    def _endless(self, chart: "_Chart", cycle: list[int]) -> InputError:
        """Name the empty items that the cycle takes in on its way round."""
        pending = [
            child
            for node in cycle
            for edge in chart.edges[node]
            if not isinstance(edge, int) and set(edge) & set(cycle)
            for child in edge
        ]
        seen, found = set(), set()
        while pending:
            node = pending.pop()
            if node not in seen and not chart.covered[node]:
                seen.add(node)
                found |= {edge for edge in chart.edges[node] if isinstance(edge, int)}
                pending += chart.children(node)
        names = ", ".join(f"`{self.lexicon.items[index]}`" for index in sorted(found)[:8])
        return InputError(
            f"the sentence has infinitely many derivations: the empty items {names} form a "
            "cycle, which adds no word. Give one of them a word, or another category."
        )


class _Chart:
    def __init__(self, features: list[_Features], heads: Sequence[int] | None) -> None:
        self.features, self.heads = features, heads
        self.numbers: dict[_Expression, int] = {}
        self.nodes: list[_Expression] = []
        self.covered: list[int] = []  # a bit for each word in any chain
        self.edges: list[list[Edge]] = []

    def children(self, node: int) -> "chain[int]":
        return chain.from_iterable(edge for edge in self.edges[node] if not isinstance(edge, int))

    def add(self, expression: _Expression, covered: int, edge: Edge) -> None:
        number = self.numbers.setdefault(expression, len(self.nodes))
        if number == len(self.nodes):
            self.nodes.append(expression)
            self.covered.append(covered)
            self.edges.append([])
        self.edges[number].append(edge)

    def close(self) -> None:
        """Take each node in turn, with every earlier one that it fits."""
        selectors: dict[_Place, list[int]] = defaultdict(list)
        phrases: dict[_Place, list[int]] = defaultdict(list)
        steps, covered = 0, self.covered
        for node, (start, end, features, _, _, apart) in enumerate(self.nodes):
            kind, name, rest = self.features[features]
            anywhere = (name, None, None)
            keys: list[_Place]
            if kind is Kind.LICENSOR:
                self._move(node)
            elif kind in SELECTORS:
                if kind in RAISERS:
                    keys = [(name, kind, (apart or (start, end))[kind is Kind.HEAD_AFTER])]
                else:
                    keys = [anywhere, (name, kind, end if kind is Kind.RIGHT else start)]
                for key in keys:
                    selectors[key].append(node)
                    steps += len(phrases[key])
                    for other in phrases[key]:
                        if not covered[node] & covered[other]:
                            self._merge(node, other)
            else:
                keys = [anywhere] if rest else [(name, Kind.RIGHT, start), (name, Kind.LEFT, end)]
                if apart:
                    keys = [(name, Kind.HEAD_BEFORE, apart[1]), (name, Kind.HEAD_AFTER, apart[0])]
                for key in keys:
                    phrases[key].append(node)
                    steps += len(selectors[key])
                    for other in selectors[key]:
                        if not covered[node] & covered[other]:
                            self._merge(other, node)
            self.check_size(steps)

    def check_size(self, steps: int = 0) -> None:
        if steps > MAX_STEPS or len(self.nodes) > MAX_NODES:
            raise InputError(
                f"the sentence is past the chart's limit of {MAX_NODES:,} expressions or "
                f"{MAX_STEPS:,} steps. Shorten it, or use fewer licensees and empty items."
            )

    def _merge(self, selector: int, argument: int) -> None:
        start, end, features, movers, head, apart = self.nodes[selector]
        other = self.nodes[argument]
        if head is None:
            head = other.head
        elif self.heads and other.head is not None and self.heads[other.head] != head:
            return
        movers += other.movers
        licensees = self.features[other.features].rest
        if other.apart:
            extent = apart or (start, end)
            joined = min(extent[0], other.apart[0]), max(extent[1], other.apart[1])
            (start, end), apart = ((start, end), joined) if apart else (joined, None)
            if not licensees and other.start != end:
                return
        if licensees:
            movers += ((self.features[licensees].name, other.start, other.end, licensees),)
        else:
            start, end = min(start, other.start), max(end, other.end)
        rest = self.features[features].rest
        if self._can_go_on(start, rest, movers):
            made = _Expression(start, end, rest, tuple(sorted(movers)), head, apart)
            self.add(made, self.covered[selector] | self.covered[argument], (selector, argument))

    def _move(self, node: int) -> None:
        start, end, features, movers, head, apart = self.nodes[node]
        _, name, rest = self.features[features]
        _, mover_start, mover_end, licensees = next(mover for mover in movers if mover[0] == name)
        others = [mover for mover in movers if mover[0] != name]
        if further := self.features[licensees].rest:
            others.append((self.features[further].name, mover_start, mover_end, further))
        else:
            start = mover_start
        if self._can_go_on(start, rest, others):
            self.add(
                _Expression(start, end, rest, tuple(sorted(others)), head, apart),
                self.covered[node],
                (node,),
            )

    def _can_go_on(self, start: int, features: int, movers: Sequence[_Mover]) -> bool:
        """Check that a licensor has a mover that can land, and the shortest-move constraint."""
        kind, name, _ = self.features[features]
        if kind is Kind.LICENSOR:
            for licensee, _, end, licensees in movers:
                if licensee == name and (end == start or self.features[licensees].rest):
                    break
            else:
                return False
        return len(movers) < 2 or len({mover[0] for mover in movers}) == len(movers)
