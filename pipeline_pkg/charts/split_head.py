"""The best dependency tree under head automata, which read a word's two sides apart.

O(n^3) steps, each as long as one word's list of transitions. A table of transitions has a row of
integers for each, with its score beside it in another array, and `offsets[word, table]` gives the
rows of each word.
"""

from math import inf
from typing import Any

import numpy as np

from pipeline_pkg.charts.compiling import compiler
from pipeline_pkg.charts.lexicalised.kernels.layout import Array

# The tables. A row of RIGHT or LEFT is (from state, dependent's category, to state).
# A row of STOPS is (from state, 0, to state). A row of ENDS is (right, category, left).
RIGHT, LEFT, RIGHT_STOPS, LEFT_STOPS, ENDS = range(5)
# Where each side starts
RIGHT_START, LEFT_START = 0, 1

_compiled = compiler()
# Numba needs one integer type in a list of tuples.
_index: Any = np.int64


@_compiled
def best_heads(
    rows: Array, scores: Array, offsets: Array, states: int, roots: Array, gold: Array
) -> tuple[float, Array]:
    """Return the best score and its heads. An arc that `gold` has scores 1 more.

    `gold` is empty for no such bonus. It is exact when each word has one category.
    """
    n, categories = len(offsets), len(roots)
    # [head, far edge, state]
    half = np.full((n, n, states), -inf, np.float32)
    # [first, last, category], and the head that gives it
    phrase = np.full((n, n, categories), -inf, np.float32)
    owner = np.zeros((n, n, categories), np.int16)
    # [head, first, last], and the category that gives it
    size = n if len(gold) else 0
    headed, kind = np.full((size, n, n), -inf, np.float32), np.zeros((size, n, n), np.int16)
    chart = phrase, owner, headed, kind, gold
    values, owners = np.empty(categories, np.float32), np.empty(categories, np.int16)

    for width in range(n):
        for head in range(n):
            for side in (RIGHT, LEFT):
                step = 1 if side == RIGHT else -1
                edge = head + step * width
                if not 0 <= edge < n:
                    continue
                cell = half[head, edge]
                if not width:
                    cell[RIGHT_START if side == RIGHT else LEFT_START] = 0
                for inner in range(head, edge, step):
                    _arguments(chart, head, inner + step, edge, values, owners)
                    source = half[head, inner]
                    for row in range(offsets[head, side], offsets[head, side + 1]):
                        value = source[rows[row, 0]] + values[rows[row, 1]] + scores[row]
                        if value > cell[rows[row, 2]]:
                            cell[rows[row, 2]] = value
                for row in range(offsets[head, side + 2], offsets[head, side + 3]):
                    cell[rows[row, 2]] = max(cell[rows[row, 2]], cell[rows[row, 0]] + scores[row])
        for first in range(n - width):
            last = first + width
            for head in range(first, last + 1):
                right, left, best = half[head, last], half[head, first], phrase[first, last]
                for row in range(offsets[head, ENDS], offsets[head, ENDS + 1]):
                    value = right[rows[row, 0]] + left[rows[row, 2]] + scores[row]
                    category = rows[row, 1]
                    if value > best[category]:
                        best[category], owner[first, last, category] = value, head
                    if size and value > headed[head, first, last]:
                        headed[head, first, last], kind[head, first, last] = value, category

    heads = np.full(n, -1)
    _arguments(chart, -1, 0, n - 1, values, owners)
    top = np.argmax(values + roots)
    total = values[top] + roots[top]
    pending = [(0, n - 1, _index(owners[top]), _index(top))]
    while pending and total > -inf:
        first, last, head, wanted = pending.pop()
        end, most = 0, -inf
        for row in range(offsets[head, ENDS], offsets[head, ENDS + 1]):
            value = half[head, last, rows[row, 0]] + half[head, first, rows[row, 2]] + scores[row]
            if rows[row, 1] == wanted and value > most:
                end, most = row, value
        for side, edge, state in ((RIGHT, last, rows[end, 0]), (LEFT, first, rows[end, 2])):
            step, target, most = 1 if side == RIGHT else -1, state, -inf
            for row in range(offsets[head, side + 2], offsets[head, side + 3]):
                value = half[head, edge, rows[row, 0]] + scores[row]
                if rows[row, 2] == target and value > most:
                    state, most = rows[row, 0], value
            while edge != head:
                choice, most = (0, 0, 0), -inf
                for inner in range(head, edge, step):
                    _arguments(chart, head, inner + step, edge, values, owners)
                    for row in range(offsets[head, side], offsets[head, side + 1]):
                        if rows[row, 2] == state:
                            value = (
                                half[head, inner, rows[row, 0]] + values[rows[row, 1]] + scores[row]
                            )
                            if value > most:
                                choice, most = (inner, row, _index(owners[rows[row, 1]])), value
                inner, row, dependent = choice
                heads[dependent] = head
                span = min(inner + step, edge), max(inner + step, edge)
                pending.append((span[0], span[1], dependent, _index(rows[row, 1])))
                edge, state = inner, rows[row, 0]
    return total, heads


@_compiled
def _arguments(
    chart: tuple[Array, ...], head: int, near: int, far: int, values: Array, owners: Array
) -> None:
    """Fill in a span's best score as a dependent of `head`, and its own head, for each category."""
    phrase, owner, headed, kind, gold = chart
    first, last = min(near, far), max(near, far)
    for category in range(len(values)):
        values[category] = phrase[first, last, category]
        owners[category] = owner[first, last, category]
    for word in range(first, min(last + 1, len(gold))):
        category = kind[word, first, last]
        if gold[word] == head and headed[word, first, last] + 1 > values[category]:
            values[category], owners[category] = headed[word, first, last] + 1, word
