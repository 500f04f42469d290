"""A fast parser for the treebank lexicons, which have no movement.

Their empty items are of three shapes. `=x c` makes a sentence. `=x =y z` and `=x y= z` give the
word that heads x a further dependent. `=x z` ends its right side, and then its left.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from pipeline_pkg.charts import split_head as kernel
from pipeline_pkg.doc.lexicon import Item, Kind, Values, split_feature

# Two states, a category or None, and a score
_Rows = dict[tuple[Hashable, str | None, Hashable], float]
_RIGHT_START, _LEFT_START = (Kind.RIGHT,), (Kind.LEFT,)


class _Machine(NamedTuple):
    """One word's tables, as the kernel takes them."""

    rows: np.ndarray
    scores: np.ndarray
    offsets: np.ndarray
    states: int
    items: np.ndarray  # the item behind each row of ENDS


class Automata:
    def __init__(self, items: Sequence[Item], weights: Values, start: str) -> None:
        self._by_word: dict[str, list[tuple[Item, float]]] = defaultdict(list)
        # By the category that an empty item takes first: its other selector, category and score
        self._extensions: dict[str, list[tuple[str | None, str, float]]] = defaultdict(list)
        self._categories: dict[str | None, int] = {None: 0}
        roots = {}
        for item, weight in zip(items, weights.tolist(), strict=True):
            *selected, made = (split_feature(feature)[1] for feature in item.features)
            if item.word:
                self._by_word[item.word].append((item, weight))
            elif made == start:
                roots[selected[0]] = weight
            else:
                self._extensions[selected[0]].append((next(iter(selected[1:]), None), made, weight))
            for name in selected if item.word or made == start else selected[1:]:
                self._categories.setdefault(name, len(self._categories))
        self._roots = np.array(
            [roots.get(name or "", -inf) for name in self._categories], np.float32
        )
        self._machines: dict[tuple[tuple[str, ...], ...], _Machine] = {}

    def best(
        self, words: Sequence[str], gold: Sequence[int] = ()
    ) -> tuple[float, list[int]] | None:
        """Return the best derivation's score and heads. Each arc that `gold` has scores 1 more."""
        if not all(word in self._by_word for word in words):
            return None
        rows, scores, offsets, states, _ = zip(*map(self._machine, words), strict=True)
        shifts = np.cumsum([0, *map(len, scores[:-1])])
        score, heads = kernel.best_heads(
            *(np.concatenate(rows), np.concatenate(scores), np.stack(offsets) + shifts[:, None]),
            *(max(states), self._roots, np.array(gold, np.int64)),
        )
        return (score, heads.tolist()) if score > -inf else None

    def _machine(self, word: str) -> _Machine:
        """Words with the same features share all but their items' weights."""
        items, weights = zip(*self._by_word[word], strict=True)
        key = tuple(item.features for item in items)
        if key not in self._machines:
            self._machines[key] = self._compile(items)
        machine = self._machines[key]
        scores = machine.scores.copy()
        scores[machine.offsets[kernel.ENDS] :] = np.take(weights, machine.items)
        return machine._replace(scores=scores)

    def _compile(self, items: Sequence[Item]) -> _Machine:
        tables: list[_Rows] = [{} for _ in range(kernel.ENDS)]
        ends = [
            (index, right, category, left)
            for index, item in enumerate(items)
            for right, category, left in self._add_item(tables, item)
            if category in self._categories
        ]
        states: dict[Hashable, int] = {
            _RIGHT_START: kernel.RIGHT_START,
            _LEFT_START: kernel.LEFT_START,
        }
        rows, scores, offsets = [], [], [0]
        for table in [*(table.items() for table in tables), [(end[1:], 0.0) for end in ends]]:
            for (source, category, target), score in table:
                pair = [states.setdefault(state, len(states)) for state in (source, target)]
                rows.append((pair[0], self._categories[category], pair[1]))
                scores.append(score)
            offsets.append(len(rows))
        arrays = np.array(rows, np.uint32).reshape(-1, 3), np.array(scores, np.float32)
        return _Machine(
            *arrays, np.array(offsets), len(states), np.array([e[0] for e in ends], int)
        )

    def _add_item(
        self, tables: list[_Rows], item: Item
    ) -> Iterator[tuple[Hashable, str, Hashable]]:
        """Add an item's transitions, and yield the pairs of states that make a category."""
        if (bare := item.category) in self._extensions:
            for turn in self._add_side(tables, kernel.RIGHT, bare):
                for made in self._add_side(tables, kernel.LEFT, turn):
                    yield (bare, turn, None), made, (turn, made, None)
            return
        # Items that begin alike on a side share those states.
        paths: list[tuple[Hashable, ...]] = [_RIGHT_START, _LEFT_START]
        for side, kind in ((kernel.RIGHT, Kind.RIGHT), (kernel.LEFT, Kind.LEFT)):
            for name in item.names(kind):
                tables[side][paths[side], name, (*paths[side], name)] = 0
                paths[side] += (name,)
        yield paths[kernel.RIGHT], item.category, paths[kernel.LEFT]

    def _add_side(self, tables: list[_Rows], side: int, first: str) -> Iterable[str]:
        """Add all that follows from one category, and return the categories at which it stops."""
        stops = {}
        for name in self._reachable(first):
            source = (_RIGHT_START, _LEFT_START)[side] if name == first else (first, name)
            for selected, made, weight in self._extensions.get(name, ()):
                if selected:
                    tables[side][source, selected, (first, made)] = weight
                else:
                    stops[made] = tables[side + 2][source, None, (first, made, None)] = weight
        return stops

    def _reachable(self, first: str) -> Iterator[str]:
        found = [first]
        for name in found:
            yield name
            steps = self._extensions.get(name, ())
            found += {made: 0 for selected, made, _ in steps if selected and made not in found}
