"""The best derivation: the inside pass with maxima for sums, in log space."""

from math import inf
from typing import NamedTuple

import numpy as np

from pipeline_pkg.charts.lexicalised.kernels.inside import Scores
from pipeline_pkg.charts.lexicalised.kernels.lanes import LANES, fill, load, maximum, spread, store
from pipeline_pkg.charts.lexicalised.kernels.layout import (
    Array,
    compiled,
    divide,
    head_children,
    hook_offsets,
    inner,
    symbols_of,
    unlocked,
)


class _Chart(NamedTuple):
    """The logs of the inside pass's arrays of the same names."""

    rows: Array
    weight: Array  # [row, side, B, A]
    by_word: Array
    by_parent: Array
    cell: Array
    offsets: Array
    hooks: Array
    dependent: Array
    maximal: Array  # [first, last, head]: added where that phrase is a dependent


@unlocked
def best_derivation(
    weight: Array,
    by_word: Array,
    by_parent: Array,
    rows: Array,
    root: Array,
    emission: Array,
    span: Array,
    arc: Array,
    dependent: Array,
    maximal: Array,
    nodes: Array,
    totals: Array,
    s: int,
) -> None:
    """Write the nodes of sentence `s` in preorder, as rows of first, last, head and symbol."""
    scores = Scores(root[s], emission[s], span[s], arc[s], dependent[s])
    totals[s] = _run_sentence(weight, by_word, by_parent, rows[s], scores, maximal[s], nodes[s])


@compiled
def _run_sentence(
    weight: Array,
    by_word: Array,
    by_parent: Array,
    rows: Array,
    scores: Scores,
    maximal: Array,
    nodes: Array,
) -> float:
    n, nonterminals = scores.root.shape
    symbols, parents = scores.emission.shape[1], weight.shape[3]
    offsets, hook_rows = hook_offsets(n, nonterminals, symbols)
    cell = np.zeros((n, n, n, max(symbols, parents)), weight.dtype)
    hooks = np.empty((hook_rows, parents), weight.dtype)
    dependent = np.empty((n, n, n, symbols), weight.dtype)
    chart = _Chart(rows, weight, by_word, by_parent, cell, offsets, hooks, dependent, maximal)
    for width in range(1, n + 1):
        for first in range(n - width + 1):
            last = first + width - 1
            if width > 1:
                for head in range(first, last + 1):
                    _branch(scores, chart, first, last, head)
            for head in range(n):
                if not first <= head <= last:
                    _hook(scores, chart, head, first, last)

    best, top = -inf, (0, n - 1, 0, 0)
    for head in range(n):
        for a in range(nonterminals):
            score = cell[0, n - 1, head, a] + scores.root[head, a]
            if score > best:
                best, top = score, (0, n - 1, head, a)
    pending = [top]
    for index in range(2 * n - 1):
        node = pending.pop()
        for field in range(4):
            nodes[index, field] = node[field]
        if node[0] < node[1]:
            child, other = _best_children(scores, chart, *node)
            pending.append(child if child[0] > other[0] else other)
            pending.append(other if child[0] > other[0] else child)
    return best


@inner
def _branch(scores: Scores, chart: _Chart, first: int, last: int, head: int) -> None:
    nonterminals, symbols = scores.root.shape[1], scores.emission.shape[1]
    cell = chart.cell
    for a in range(0, nonterminals, LANES):
        best = fill(cell, -inf)
        for split in range(first, last):
            i, j, start, end, valence = divide(first, last, head, split)
            low, high = symbols_of(i, j, nonterminals, symbols)
            offset, here = chart.offsets[head, start, end], fill(cell, -inf)
            for b in range(low, high):
                score = spread(cell, (i, j, head, b)) + load(chart.hooks, (offset + b, a))
                here = maximum(here, score)
            best = maximum(best, here + spread(scores.dependent, (head, start, end, valence)))
        store(cell, (first, last, head, a), best + spread(scores.span, (first, last, head)))


@inner
def _best_word(
    scores: Scores, chart: _Chart, head: int, first: int, last: int, c: int
) -> tuple[float, int]:
    best, choice = -inf, first
    for word in range(first, last + 1):
        score = chart.cell[first, last, word, c] + scores.emission[word, c] + scores.arc[head, word]
        score += chart.maximal[first, last, word]
        if score > best:
            best, choice = score, word
    return best, choice


@inner
def _hook(scores: Scores, chart: _Chart, head: int, first: int, last: int) -> None:
    nonterminals, symbols = scores.root.shape[1], scores.emission.shape[1]
    low, high = symbols_of(first, last, nonterminals, symbols)
    for c in range(low, high):
        chart.dependent[head, first, last, c] = _best_word(scores, chart, head, first, last, c)[0]
    side, children = head_children(head, first, last, nonterminals, symbols)
    row, offset = chart.rows[head], chart.offsets[head, first, last]
    for b in range(children):
        for a in range(0, nonterminals, LANES):
            best = fill(chart.cell, -inf)
            for c in range(low, high):
                score = spread(chart.by_word, (row, side, b, c))
                score += spread(chart.dependent, (head, first, last, c))
                best = maximum(best, score + load(chart.by_parent, (side, b, c, a)))
            store(chart.hooks, (offset + b, a), best + load(chart.weight, (row, side, b, a)))


@inner
def _best_children(
    scores: Scores, chart: _Chart, first: int, last: int, head: int, a: int
) -> tuple[tuple[int, int, int, int], tuple[int, int, int, int]]:
    """Find again the head child and the dependent that gave a cell its score."""
    nonterminals, symbols = scores.root.shape[1], scores.emission.shape[1]
    best, best_split, best_b = -inf, first, 0
    for split in range(first, last):
        i, j, start, end, valence = divide(first, last, head, split)
        low, high = symbols_of(i, j, nonterminals, symbols)
        for b in range(low, high):
            score = chart.cell[i, j, head, b] + chart.hooks[chart.offsets[head, start, end] + b, a]
            score += scores.dependent[head, start, end, valence]
            if score > best:
                best, best_split, best_b = score, split, b

    i, j, start, end, _ = divide(first, last, head, best_split)
    low, high = symbols_of(start, end, nonterminals, symbols)
    side = head_children(head, start, end, nonterminals, symbols)[0]
    best, best_c = -inf, low
    for c in range(low, high):
        score = chart.by_word[chart.rows[head], side, best_b, c]
        score += chart.dependent[head, start, end, c]
        score += chart.by_parent[side, best_b, c, a]
        if score > best:
            best, best_c = score, c
    word = _best_word(scores, chart, head, start, end, best_c)[1]
    return (i, j, head, best_b), (start, end, word, best_c)
