"""CKY on arrays, for a lexicon without movement whose many empty items would swamp the agenda.

A symbol is what is left of an item's features. An empty item and its first argument are a unary
rule, and every other merge is a binary one.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc.lexicon import Item, Kind, Lexicon, split_feature
from pipeline_pkg.minimalist.derivation import Derivation
from pipeline_pkg.minimalist.ranking import Graph, Ranking

# Spans times symbols
MAX_CELLS = 40_000_000

Array = NDArray[Any]
# A width, a start and a symbol. With no width, the symbol is an empty item's number.
_Cell = tuple[int, int, int]


class _Semiring(NamedTuple):
    plus: np.ufunc
    times: np.ufunc
    zero: float
    dtype: type

    def zeros(self, *shape: int) -> Array:
        return np.full(shape, self.zero, self.dtype)


_BEST, _TOTAL = (_Semiring(plus, np.add, -np.inf, float) for plus in (np.maximum, np.logaddexp))
_COUNT = _Semiring(np.add, np.multiply, 0, object)


class _Rules:
    """Rules of one kind, sorted by the symbol that they make."""

    def __init__(self, rules: Iterable[tuple[int, int, int]]) -> None:
        # A selector is a symbol or, in a unary rule, an item.
        self.made, self.selector, self.argument = np.array(sorted(rules)).T.copy()
        self._distinct, self._starts = np.unique(self.made, return_index=True)

    def add(self, cells: Array, values: Array, plus: np.ufunc) -> None:
        sums = plus.reduceat(values, self._starts, axis=1)
        cells[:, self._distinct] = plus(cells[:, self._distinct], sums)


class UnsuitedError(Exception):
    """The lexicon has movement, a phrase with no word, or a cycle of empty items."""


class TabularParser:
    def __init__(self, lexicon: Lexicon) -> None:
        symbols: dict[tuple[str, ...], int] = {(lexicon.start,): 0}

        def number(*features: str) -> int:
            return symbols.setdefault(features, len(symbols))

        self.by_word: dict[str, list[tuple[int, int]]] = defaultdict(list)
        unary, binary = [], defaultdict(set)
        for index, (word, features) in enumerate(lexicon.items):
            *selectors, (last, _) = map(split_feature, features)
            kinds = {kind for kind, _ in selectors}
            if last is not Kind.CATEGORY or kinds - {Kind.LEFT, Kind.RIGHT} or not (word or kinds):
                raise UnsuitedError
            if word:
                self.by_word[word].append((index, number(*features)))
            for at, (kind, name) in enumerate(selectors):
                made, argument = number(*features[at + 1 :]), number(name)
                if word or at:
                    binary[kind].add((made, number(*features[at:]), argument))
                else:
                    unary.append((made, index, argument))
        self.size, self.items = len(symbols), len(lexicon.items)
        self.binary = {kind: _Rules(binary[kind]) for kind in Kind if kind in binary}
        self.unary = _in_layers(unary)
        # The same rules by the symbol that they make, with no side for a unary one
        self.making: dict[int, list[tuple[Kind | None, int, int]]] = defaultdict(list)
        for side, rules in [*binary.items(), (None, unary)]:
            for made, selector, argument in sorted(rules):
                self.making[made].append((side, selector, argument))

    def parse(self, words: Sequence[str]) -> "Table":
        if len(words) * (len(words) + 1) // 2 * self.size > MAX_CELLS:
            raise InputError(
                f"the sentence is past the chart's limit of {MAX_CELLS:,} cells. Split it."
            )
        return Table(self, words)


def _in_layers(unary: Sequence[tuple[int, int, int]]) -> list[_Rules]:
    """Group unary rules so that each takes only what earlier groups have finished."""
    sources = defaultdict(set)
    for made, _, argument in unary:
        sources[made].add(argument)
    depths: dict[int, int] = {}
    try:
        for symbol in TopologicalSorter(sources).static_order():
            depths[symbol] = 1 + max(map(depths.__getitem__, sources.get(symbol, ())), default=0)
    except CycleError:
        raise UnsuitedError from None
    layers = defaultdict(list)
    for rule in unary:
        layers[depths[rule[0]]].append(rule)
    return [_Rules(layers[depth]) for depth in sorted(layers)]


def _splits(kind: Kind, width: int) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    """Yield the width and the offset of the selector, and those of its argument."""
    for left in range(1, width):
        pair = (left, 0), (width - left, left)
        yield pair if kind is Kind.RIGHT else (pair[1], pair[0])


class Table:
    """What a `Forest` offers. It keeps no chart, and fills one for each question."""

    def __init__(self, parser: TabularParser, words: Sequence[str]) -> None:
        self._parser, self._entries = parser, [parser.by_word[word] for word in words]

    def __bool__(self) -> bool:
        return bool(self._fill(_BEST, [0] * self._parser.items)[-1][0, 0] == 0)

    def count(self) -> int:
        return self._fill(_COUNT, [1] * self._parser.items)[-1][0, 0]

    def total(self, weights: Sequence[float]) -> float:
        return float(self._fill(_TOTAL, weights)[-1][0, 0])

    def _fill(self, ring: _Semiring, weights: Sequence[float]) -> list[Array]:
        """Return [start, symbol] for each width. That of width 0 is never read."""
        parser, n = self._parser, len(self._entries)
        values: Array = np.array(weights, ring.dtype)
        chart = [ring.zeros(n - w + 1, parser.size) for w in range(n + 1)]
        for start, entries in enumerate(self._entries):
            for item, symbol in entries:
                chart[1][start, symbol] = values[item]
        for width, cells in enumerate(chart[1:], 1):
            for kind, rules in parser.binary.items():
                sums = ring.zeros(len(cells), len(rules.made))
                for split in _splits(kind, width):
                    ring.plus(sums, ring.times(*_children(chart, rules, split)), out=sums)
                rules.add(cells, sums, ring.plus)
            for rules in parser.unary:
                rules.add(
                    cells, ring.times(cells[:, rules.argument], values[rules.selector]), ring.plus
                )
        return chart

    def expected_counts(self, weights: Sequence[float]) -> tuple[float, dict[int, float]]:
        parser, values, chart = self._parser, np.array(weights), self._fill(_TOTAL, weights)
        # Outside times inside over the total, which cannot overflow
        uses, counts = [np.zeros_like(cells) for cells in chart], np.zeros(parser.items)
        uses[-1][0, 0] = 1

        def shares(width: int, rules: _Rules, scores: Array) -> Array:
            made = np.nan_to_num(chart[width][:, rules.made])
            return uses[width][:, rules.made] * np.exp(scores - made)

        for width in range(len(chart) - 1, 0, -1):
            for rules in reversed(parser.unary):
                expected = shares(
                    width, rules, chart[width][:, rules.argument] + values[rules.selector]
                )
                counts[rules.selector] += expected.sum(0)
                _scatter(uses[width], rules.argument, expected)
            for kind, rules in parser.binary.items():
                for split in _splits(kind, width):
                    expected = shares(width, rules, np.add(*_children(chart, rules, split)))
                    for (part, at), symbols in zip(
                        split, (rules.selector, rules.argument), strict=True
                    ):
                        _scatter(uses[part][at:], symbols, expected)
        for start, entries in enumerate(self._entries):
            for item, symbol in entries:
                counts[item] += uses[1][start, symbol] * np.exp(
                    values[item] - chart[1][start, symbol]
                )
        return float(chart[-1][0, 0]), {item: counts[item] for item in counts.nonzero()[0].tolist()}

    def ranked(
        self, items: Sequence[Item], weights: Sequence[float]
    ) -> Iterable[tuple[float, Derivation]]:
        chart = self._fill(_BEST, weights)

        def best(cell: _Cell) -> float:
            return chart[cell[0]].item(cell[1:]) if cell[0] else weights[cell[2]]

        def edges(cell: _Cell) -> list[Any]:
            found = self._edges(*cell) if cell[0] else [cell[2]]
            return [e for e in found if isinstance(e, int) or sum(map(best, e)) > -np.inf]

        goal = (len(self._entries), 0, 0)
        return Ranking(Graph(goal, edges, best), items, weights)

    def _edges(self, width: int, start: int, symbol: int) -> Iterator[int | tuple[_Cell, _Cell]]:
        yield from (item for item, listed in self._entries[start] if (width, listed) == (1, symbol))
        for side, selector, argument in self._parser.making.get(symbol, ()):
            if side is None:
                yield (0, 0, selector), (width, start, argument)
                continue
            for (span_width, at), (other, there) in _splits(side, width):
                yield (span_width, start + at, selector), (other, start + there, argument)


def _children(
    chart: Sequence[Array], rules: _Rules, split: Sequence[tuple[int, int]]
) -> list[Array]:
    """Return the selectors' and the arguments' values, as [start, rule]."""
    spans = len(chart) - sum(width for width, _ in split)
    pairs = zip(split, (rules.selector, rules.argument), strict=True)
    return [chart[width][at : at + spans].take(symbols, 1) for (width, at), symbols in pairs]


def _scatter(cells: Array, symbols: Array, values: Array) -> None:
    for row, row_values in zip(cells, values, strict=False):
        row += np.bincount(symbols, row_values, len(row))
