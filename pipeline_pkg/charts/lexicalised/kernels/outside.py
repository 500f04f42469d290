"""The outside pass: the inside pass in reverse, giving every gradient of the log partition."""

from math import exp, isnan
from typing import NamedTuple

import numpy as np

from pipeline_pkg.charts.lexicalised.kernels.inside import (
    Chart,
    Rules,
    Scores,
    inside,
    new_chart,
    root_score,
    split_scale,
)
from pipeline_pkg.charts.lexicalised.kernels.lanes import LANES, fill, load, spread, store, total
from pipeline_pkg.charts.lexicalised.kernels.layout import (
    Array,
    compiled,
    divide,
    head_children,
    inner,
    symbols_of,
    unlocked,
)


class RuleGradients(NamedTuple):
    """Gradients for the factors of `Rules`, with a row for each token, or with none if unwanted."""

    head_child: Array  # [head, side, B, A], for its log
    by_word: Array  # [head, side, B, C], for its log
    by_parent_transposed: Array  # [side, B, A, C], for the factor itself


class _Outside(NamedTuple):
    """Gradients for the arrays of `Chart` that have the same names."""

    cell: Array
    emitted: Array  # for its log
    hooks: Array
    dependent: Array  # [C], for the hook in hand


@unlocked
def inside_outside(
    head_child: Array,
    by_word: Array,
    by_parent: Array,
    by_parent_transposed: Array,
    rows: Array,
    root: Array,
    emission: Array,
    span: Array,
    arc: Array,
    dependent: Array,
    d_root: Array,
    d_emission: Array,
    d_span: Array,
    d_arc: Array,
    d_dependent: Array,
    d_head_child: Array,
    d_by_word: Array,
    d_by_parent: Array,
    log_partitions: Array,
    floor: float,
    with_gradients: bool,
    s: int,
) -> None:
    """Run sentence `s` on outputs of its own, so that results do not depend on the threads."""
    rules = Rules(head_child, by_word, by_parent, by_parent_transposed)
    scores = Scores(root[s], emission[s], span[s], arc[s], dependent[s])
    chart = new_chart(rules, rows[s])
    log_partitions[s] = log_partition = inside(rules, scores, chart, floor)
    if with_gradients and not isnan(log_partition):
        d_scores = Scores(d_root[s], d_emission[s], d_span[s], d_arc[s], d_dependent[s])
        d_rules = RuleGradients(d_head_child[s], d_by_word[s], d_by_parent[s])
        _outside(rules, scores, chart, log_partition, d_scores, d_rules)


@compiled
def _outside(
    rules: Rules,
    scores: Scores,
    chart: Chart,
    log_partition: float,
    d_scores: Scores,
    d_rules: RuleGradients,
) -> None:
    n, nonterminals = scores.root.shape
    symbols, slots = scores.emission.shape[1], chart.cell.shape[3]
    dtype = chart.cell.dtype
    outside = _Outside(
        np.zeros(chart.cell.shape, dtype),
        np.zeros(chart.cell.shape, dtype),
        np.zeros(chart.hooks.shape, dtype),
        np.empty(slots, dtype),
    )
    for head in range(n):
        for a in range(nonterminals):
            posterior = exp(root_score(scores, chart, head, a) - log_partition)
            d_scores.root[head, a] = posterior
            outside.cell[0, n - 1, head, a] = posterior / chart.cell[0, n - 1, head, a]

    for width in range(n, 0, -1):
        for first in range(n - width + 1):
            last = first + width - 1
            for head in range(n):
                if not first <= head <= last:
                    _unhook(rules, scores, chart, outside, d_scores, d_rules, head, first, last)
            for head in range(first, last + 1):
                _unemit(chart, outside, d_scores, first, last, head)
                _unbranch(scores, chart, outside, d_scores, first, last, head)

    # A normaliser is a hook over a dependent that has every symbol, so it is undone the same way.
    everything = np.ones((1, 1, 1, slots), dtype)
    d_normaliser = np.empty(chart.normaliser.shape[2:], dtype)
    for head in range(len(d_rules.head_child)):
        for side in range(2):
            for b in range(symbols):
                for a in range(nonterminals):
                    count = d_rules.head_child[head, side, b, a]
                    d_normaliser[b, a] = -count / chart.normaliser[head, side, b, a]
            _uncontract(
                rules,
                d_rules,
                (chart.rows[head], head, side),
                (d_normaliser, 0, symbols),
                (everything, 0, 0, 0),
                (outside.dependent, 0, symbols),
            )


@inner
def _unbranch(
    scores: Scores,
    chart: Chart,
    outside: _Outside,
    d_scores: Scores,
    first: int,
    last: int,
    head: int,
) -> None:
    nonterminals, symbols = scores.root.shape[1], scores.emission.shape[1]
    for split in range(first, last):
        scale = split_scale(scores, chart, first, last, head, split)
        share = fill(chart.cell, exp(scale - chart.cell_scale[first, last, head]))
        i, j, start, end, valence = divide(first, last, head, split)
        low, high = symbols_of(i, j, nonterminals, symbols)
        offset = chart.offsets[head, start, end]
        posterior = fill(chart.cell, 0)
        for a in range(0, nonterminals, LANES):
            parent = share * load(outside.cell, (first, last, head, a))
            for b in range(low, high):
                here, child = (offset + b, a), spread(chart.cell, (i, j, head, b))
                store(outside.hooks, here, load(outside.hooks, here) + child * parent)
                d_child = parent * load(chart.hooks, here)
                posterior += child * d_child
                if i < j:
                    outside.cell[i, j, head, b] += total(d_child)
        d_scores.span[first, last, head] += total(posterior)
        d_scores.dependent[head, start, end, valence] += total(posterior)


@inner
def _unemit(
    chart: Chart, outside: _Outside, d_scores: Scores, first: int, last: int, head: int
) -> None:
    low, high = symbols_of(first, last, d_scores.root.shape[1], d_scores.emission.shape[1])
    for c in range(low, high):
        posterior = outside.emitted[first, last, head, c]
        d_scores.emission[head, c] += posterior
        outside.cell[first, last, head, c] += posterior / chart.cell[first, last, head, c]


@inner
def _unhook(
    rules: Rules,
    scores: Scores,
    chart: Chart,
    outside: _Outside,
    d_scores: Scores,
    d_rules: RuleGradients,
    head: int,
    first: int,
    last: int,
) -> None:
    nonterminals, symbols = scores.root.shape[1], scores.emission.shape[1]
    low, high = symbols_of(first, last, nonterminals, symbols)
    side, children = head_children(head, first, last, nonterminals, symbols)
    offset = chart.offsets[head, first, last]
    for b in range(children):
        for a in range(0, nonterminals, LANES):
            here, rule = (offset + b, a), (head, side, b, a)
            d_hook = load(outside.hooks, here)
            if len(d_rules.head_child):
                count = load(d_rules.head_child, rule) + d_hook * load(chart.hooks, here)
                store(d_rules.head_child, rule, count)
            store(outside.hooks, here, d_hook * load(chart.weight, rule))
    _uncontract(
        rules,
        d_rules,
        (chart.rows[head], head, side),
        (outside.hooks, offset, children),
        (chart.dependent, head, first, last),
        (outside.dependent, low, high),
    )
    for word in range(first, last + 1):
        scale = chart.emitted_scale[first, last, word] + scores.arc[head, word]
        share = fill(chart.cell, exp(scale - chart.hook_scale[head, first, last]))
        for c in range(low, high, LANES):
            cell = (first, last, word, c)
            posterior = share * load(chart.emitted, cell) * load(outside.dependent, (c,))
            d_scores.arc[head, word] += total(posterior)
            store(outside.emitted, cell, load(outside.emitted, cell) + posterior)


@inner
def _uncontract(
    rules: Rules,
    d_rules: RuleGradients,
    table: tuple[int, int, int],
    d_sums: tuple[Array, int, int],
    dependent: tuple[Array, int, int, int],
    d_dependent: tuple[Array, int, int],
) -> None:
    """Undo sums[B, A] = the sum over C of by_word[B, C] * by_parent[B, C, A] * dependent[C]."""
    row, head, side = table
    d_sum, offset, children = d_sums
    vectors, x, y, z = dependent
    d_vector, low, high = d_dependent
    by_parent, d_by_parent = rules.by_parent_transposed, d_rules.by_parent_transposed
    for c in range(low, high, LANES):
        vector, gradient = load(vectors, (x, y, z, c)), fill(vectors, 0)
        for b in range(children):
            by_word = load(rules.by_word, (row, side, b, c))
            product, mass = by_word * vector, fill(vectors, 0)
            if len(d_rules.by_word):
                for a in range(by_parent.shape[2]):
                    rule, d_rule = (side, b, a, c), spread(d_sum, (offset + b, a))
                    mass += d_rule * load(by_parent, rule)
                    store(d_by_parent, rule, load(d_by_parent, rule) + d_rule * product)
                here = (head, side, b, c)
                store(d_rules.by_word, here, load(d_rules.by_word, here) + mass * product)
            else:
                for a in range(by_parent.shape[2]):
                    mass += spread(d_sum, (offset + b, a)) * load(by_parent, (side, b, a, c))
            gradient += mass * by_word
        store(d_vector, (c,), gradient)
