"""The inside pass for one sentence, in probability space.

Each vector over symbols is scaled to a maximum near 1 and carries its own log scale, so the
inner loops only multiply and add, and neither length nor potentials can cause underflow.
"""

from math import exp, inf, log
from typing import NamedTuple

import numpy as np

from pipeline_pkg.charts.lexicalised.kernels.lanes import LANES, fill, load, spread, store
from pipeline_pkg.charts.lexicalised.kernels.layout import (
    Array,
    compiled,
    divide,
    head_children,
    hook_offsets,
    inner,
    symbols_of,
)


class Rules(NamedTuple):
    """The batch's rule factors, as probabilities. Last axes are padded to whole vectors."""

    head_child: Array  # [row, A, side, B], not padded
    by_word: Array  # [row, side, B, C]
    by_parent: Array  # [side, B, C, A]
    by_parent_transposed: Array  # [side, B, A, C]


class Scores(NamedTuple):
    """The log scores of one sentence, or their gradients."""

    root: Array  # [head, A], with the root potential
    emission: Array  # [word, C]
    span: Array  # [first, last, head]
    arc: Array  # [head, dependent word]
    dependent: Array  # [head, first, last, valence]


class Chart(NamedTuple):
    rows: Array  # [head]
    normaliser: Array  # [head, side, B, A]: the sum over C of the two dependent factors
    weight: Array  # [head, side, B, A]: P(side, B | A, word) over that normaliser
    cell: Array  # [first, last, head, symbol], with the head word not yet emitted
    cell_scale: Array
    emitted: Array  # the same, with the head word emitted
    emitted_scale: Array
    offsets: Array  # [head, first, last]: where a hook starts
    hooks: Array  # [offset + B, A]
    dependent: Array  # [head, first, last, C]: the span with its own head summed out
    hook_scale: Array  # [head, first, last]


@compiled
def new_chart(rules: Rules, rows: Array) -> Chart:
    n, dtype = len(rows), rules.by_word.dtype
    _, symbols, nonterminals, slots = rules.by_parent_transposed.shape
    parents = rules.by_parent.shape[3]
    offsets, hook_rows = hook_offsets(n, nonterminals, symbols)
    return Chart(
        rows,
        np.empty((n, 2, symbols, parents), dtype),
        np.zeros((n, 2, symbols, parents), dtype),
        np.zeros((n, n, n, slots), dtype),
        np.zeros((n, n, n)),
        np.zeros((n, n, n, slots), dtype),
        np.empty((n, n, n)),
        offsets,
        np.empty((hook_rows, parents), dtype),
        np.zeros((n, n, n, slots), dtype),
        np.empty((n, n, n)),
    )


@compiled
def inside(rules: Rules, scores: Scores, chart: Chart, floor: float) -> float:
    """Fill the chart and return the log partition function.

    Returns NaN if a sum falls under `floor`, where terms lost to underflow could have mattered.
    """
    n, nonterminals = scores.root.shape
    symbols = scores.emission.shape[1]
    floor *= _weigh_rules(rules, chart, nonterminals, floor)
    if not floor < 1:
        return np.nan
    word_scale = np.empty((n, 2))
    word = np.empty((n, symbols))
    for head in range(n):
        for kind in range(2):
            low, high = symbols_of(0, kind, nonterminals, symbols)
            word_scale[head, kind] = -inf
            for c in range(low, high):
                word_scale[head, kind] = max(word_scale[head, kind], scores.emission[head, c])
            for c in range(low, high):
                word[head, c] = exp(scores.emission[head, c] - word_scale[head, kind])
        for b in range(nonterminals, symbols):
            chart.cell[head, head, head, b] = 1

    for width in range(1, n + 1):
        for first in range(n - width + 1):
            last = first + width - 1
            for head in range(first, last + 1):
                if width > 1 and not _branch(scores, chart, first, last, head) > floor:
                    return np.nan
                _emit(chart, word, word_scale, first, last, head, nonterminals)
            for head in range(n):
                if not first <= head <= last:
                    _hook(rules, scores, chart, head, first, last)

    top = -inf
    for head in range(n):
        for a in range(nonterminals):
            top = max(top, root_score(scores, chart, head, a))
    mass = 0.0
    for head in range(n):
        for a in range(nonterminals):
            mass += exp(root_score(scores, chart, head, a) - top)
    return top + log(mass)


@inner
def root_score(scores: Scores, chart: Chart, head: int, a: int) -> float:
    last = len(chart.rows) - 1
    return (
        chart.cell_scale[0, last, head] + log(chart.cell[0, last, head, a]) + scores.root[head, a]
    )


@inner
def split_scale(
    scores: Scores, chart: Chart, first: int, last: int, head: int, split: int
) -> float:
    """Return the log scale of one way to build a cell."""
    i, j, start, end, valence = divide(first, last, head, split)
    hook = chart.hook_scale[head, start, end] + scores.dependent[head, start, end, valence]
    return chart.cell_scale[i, j, head] + hook + scores.span[first, last, head]


@inner
def _weigh_rules(rules: Rules, chart: Chart, nonterminals: int, floor: float) -> float:
    """Normalise each head's rules. Returns the most by which a weight can magnify an error."""
    symbols, _, parents = rules.by_parent.shape[1:]
    largest = 1.0
    for head in range(len(chart.rows)):
        row = chart.rows[head]
        for side in range(2):
            for b in range(symbols):
                for a in range(0, parents, LANES):
                    # [A] = sum over C of by_word[C] * by_parent[C, A]
                    mass = fill(chart.cell, 0)
                    for c in range(symbols):
                        factor = spread(rules.by_word, (row, side, b, c))
                        mass += factor * load(rules.by_parent, (side, b, c, a))
                    store(chart.normaliser, (head, side, b, a), mass)
                for a in range(nonterminals):
                    if not chart.normaliser[head, side, b, a] > floor:
                        return inf
                    weight = rules.head_child[row, a, side, b] / chart.normaliser[head, side, b, a]
                    chart.weight[head, side, b, a] = weight
                    largest = max(largest, weight)
    return largest


@inner
def _branch(scores: Scores, chart: Chart, first: int, last: int, head: int) -> float:
    """Fill a cell from its split points. Returns its smallest entry before scaling."""
    nonterminals, symbols = scores.root.shape[1], scores.emission.shape[1]
    cell, hooks = chart.cell, chart.hooks
    top = -inf
    for split in range(first, last):
        top = max(top, split_scale(scores, chart, first, last, head, split))
    for split in range(first, last):
        share = fill(cell, exp(split_scale(scores, chart, first, last, head, split) - top))
        i, j, start, end, _ = divide(first, last, head, split)
        low, high = symbols_of(i, j, nonterminals, symbols)
        offset = chart.offsets[head, start, end]
        for a in range(0, nonterminals, LANES):
            # [A] = sum over B of cell[B] * hook[B, A]
            mass = fill(cell, 0)
            for b in range(low, high):
                mass += spread(cell, (i, j, head, b)) * load(hooks, (offset + b, a))
            here = (first, last, head, a)
            store(cell, here, load(cell, here) + share * mass)
    smallest, largest = inf, 0.0
    for a in range(nonterminals):
        smallest = min(smallest, cell[first, last, head, a])
        largest = max(largest, cell[first, last, head, a])
    for a in range(0, nonterminals, LANES):
        here = (first, last, head, a)
        store(cell, here, load(cell, here) * fill(cell, 1 / largest))
    chart.cell_scale[first, last, head] = top + log(largest)
    return smallest


@inner
def _emit(
    chart: Chart,
    word: Array,
    word_scale: Array,
    first: int,
    last: int,
    head: int,
    nonterminals: int,
) -> None:
    low, high = symbols_of(first, last, nonterminals, word.shape[1])
    largest = 0.0
    for c in range(low, high):
        largest = max(largest, chart.cell[first, last, head, c] * word[head, c])
    inverse = 1 / largest
    for c in range(low, high):
        mass = chart.cell[first, last, head, c] * word[head, c]
        chart.emitted[first, last, head, c] = mass * inverse
    scale = chart.cell_scale[first, last, head] + word_scale[head, int(first < last)]
    chart.emitted_scale[first, last, head] = scale + log(largest)


@inner
def _hook(rules: Rules, scores: Scores, chart: Chart, head: int, first: int, last: int) -> None:
    """Sum out a dependent span's word and then its symbol, under the rules of `head`."""
    nonterminals, symbols = scores.root.shape[1], scores.emission.shape[1]
    low, high = symbols_of(first, last, nonterminals, symbols)
    dependent = chart.dependent
    top = -inf
    for word in range(first, last + 1):
        top = max(top, chart.emitted_scale[first, last, word] + scores.arc[head, word])
    chart.hook_scale[head, first, last] = top
    # dependent[C] = sum over the span's words of arc[head, word] * emitted[word, C]
    for word in range(first, last + 1):
        scale = chart.emitted_scale[first, last, word] + scores.arc[head, word]
        share = fill(dependent, exp(scale - top))
        for c in range(low, high, LANES):
            here = (head, first, last, c)
            emitted = load(chart.emitted, (first, last, word, c))
            store(dependent, here, load(dependent, here) + share * emitted)

    side, children = head_children(head, first, last, nonterminals, symbols)
    row, offset = chart.rows[head], chart.offsets[head, first, last]
    # hook[B, A] = weight[B, A] * sum over C of by_word[B, C] * by_parent[B, C, A] * dependent[C]
    for b in range(children):
        for a in range(0, nonterminals, LANES):
            mass = fill(dependent, 0)
            for c in range(low, high):
                factor = spread(rules.by_word, (row, side, b, c))
                factor = factor * spread(dependent, (head, first, last, c))
                mass += factor * load(rules.by_parent, (side, b, c, a))
            store(chart.hooks, (offset + b, a), mass * load(chart.weight, (head, side, b, a)))
