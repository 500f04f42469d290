"""The kernels of Eisner's chart with valence, for one sentence of a batch.

A half is a head with its dependents on one side, indexed [side, head, word at the far end], and it
has either stopped or is going on. A link is the part of one that ends at its newest dependent.
"""

from math import exp, inf, log

import numpy as np

from pipeline_pkg.charts.compiling import compiler
from pipeline_pkg.charts.lexicalised.kernels.layout import Array
from pipeline_pkg.doc.tree import ROOT

LEFT, RIGHT = 0, 1
STOP, CONTINUE = 0, 1

_compiled = compiler(nogil=True, error_model="numpy")


@_compiled
def inside_outside(root: Array, arc: Array, decision: Array) -> float:
    """Return the log partition, and replace each score by its part's expected count.

    It works in probability space, where no factor is over 1. It returns NaN if the trees are then
    so unlikely that those lost to underflow could have mattered.
    """
    n, shift = len(root), _exponentiate(root, arc, decision)
    half, link = np.zeros((2, 2, n, n)), np.zeros((n, n))
    stopped, going = half[STOP], half[CONTINUE]
    for width in range(n):
        for first in range(n - width):
            for side in (LEFT, RIGHT):
                head, tip, step = _ends(first, width, side)
                mass, valence = 0.0, min(width, 1)
                for k in range(width):
                    word = head + step * k
                    mass += going[side, head, word] * stopped[1 - side, tip, word + step]
                link[head, tip] = mass * arc[head, tip]
                mass = 1.0 - valence
                for k in range(1, width + 1):
                    word = head + step * k
                    mass += link[head, word] * stopped[side, word, tip]
                for choice in (STOP, CONTINUE):
                    half[choice, side, head, tip] = mass * decision[head, side, valence, choice]
    total = 0.0
    for word in range(n):
        total += root[word] * stopped[LEFT, word, 0] * stopped[RIGHT, word, n - 1]
    if not 2 * n - 650 < log(total) < 700:
        return np.nan
    _outside(root, arc, decision, half, link, total)
    return log(total) + shift


@_compiled
def _exponentiate(root: Array, arc: Array, decision: Array) -> float:
    """Every tree has one arc into each word, and one stop on each side. Take out their maxima."""
    n, shift, going_on = len(root), 0.0, np.empty((len(root), 2))
    for word in range(n):
        for side in (LEFT, RIGHT):
            for choice in (STOP, CONTINUE):
                top = max(decision[word, side, 0, choice], decision[word, side, 1, choice])
                going_on[word, side], shift = top, shift + top * (choice == STOP)
                for valence in range(2):
                    score = decision[word, side, valence, choice]
                    decision[word, side, valence, choice] = exp(score - top)
    for word in range(n):
        top = root[word]
        for head in range(n):
            arc[head, word] += going_on[head, int(head < word)] if head != word else -inf
            top = max(top, arc[head, word])
        root[word], shift = exp(root[word] - top), shift + top
        for head in range(n):
            arc[head, word] = exp(arc[head, word] - top)
    return shift


@_compiled
def _outside(
    root: Array, arc: Array, decision: Array, half: Array, link: Array, total: float
) -> None:
    n, stopped, going = len(root), half[STOP], half[CONTINUE]
    outer, outer_link, counts = np.zeros_like(half), np.zeros_like(link), np.zeros_like(decision)
    for word in range(n):
        outer[STOP, LEFT, word, 0] = root[word] * stopped[RIGHT, word, n - 1] / total
        outer[STOP, RIGHT, word, n - 1] = root[word] * stopped[LEFT, word, 0] / total
        root[word] = outer[STOP, LEFT, word, 0] * stopped[LEFT, word, 0]
    for width in range(n - 1, -1, -1):
        for first in range(n - width):
            for side in (LEFT, RIGHT):
                head, tip, step = _ends(first, width, side)
                mass, valence = 0.0, min(width, 1)
                for choice in (STOP, CONTINUE):
                    above = outer[choice, side, head, tip]
                    counts[head, side, valence, choice] += above * half[choice, side, head, tip]
                    mass += above * decision[head, side, valence, choice]
                for k in range(1, width + 1):
                    word = head + step * k
                    outer_link[head, word] += mass * stopped[side, word, tip]
                    outer[STOP, side, word, tip] += mass * link[head, word]
                mass = outer_link[head, tip] * arc[head, tip]
                for k in range(width):
                    word = head + step * k
                    outer[CONTINUE, side, head, word] += mass * stopped[1 - side, tip, word + step]
                    outer[STOP, 1 - side, tip, word + step] += mass * going[side, head, word]
                arc[head, tip] = outer_link[head, tip] * link[head, tip]
    for index in np.ndindex(counts.shape):
        decision[index] = counts[index]


@_compiled
def log_chart(arc: Array, decision: Array, best: bool) -> tuple[Array, Array]:
    """Return the halves, with a first axis for stopped or going, and the links: sums or maxima."""
    n = len(arc)
    half, link = np.full((2, 2, n, n), -inf), np.full((n, n), -inf)
    for width in range(n):
        for first in range(n - width):
            for side in (LEFT, RIGHT):
                head, tip, step = _ends(first, width, side)
                mass, valence = -inf, min(width, 1)
                for k in range(width):
                    way = link_way(half, side, head, tip, head + step * k)
                    mass = max(mass, way) if best else np.logaddexp(mass, way)
                link[head, tip] = mass + arc[head, tip]
                mass = -inf if width else 0.0
                for k in range(1, width + 1):
                    way = link[head, head + step * k] + half[STOP, side, head + step * k, tip]
                    mass = max(mass, way) if best else np.logaddexp(mass, way)
                for choice in (STOP, CONTINUE):
                    half[choice, side, head, tip] = mass + decision[head, side, valence, choice]
    return half, link


@_compiled
def link_way(half: Array, side: int, head: int, tip: int, word: int) -> float:
    """Return the score of joining a head's half, up to `word`, and the near half of `tip`."""
    return half[CONTINUE, side, head, word] + half[STOP, 1 - side, tip, word + 2 * side - 1]


@_compiled
def best_heads(root: Array, arc: Array, decision: Array) -> tuple[float, Array]:
    n = len(root)
    half, link = log_chart(arc, decision, np.bool_(True))
    wholes = root + half[STOP, LEFT, :, 0] + half[STOP, RIGHT, :, -1]
    top = wholes.argmax()
    heads, pending = np.full(n, ROOT), [(top, 0), (top, n - 1)]
    while pending:
        head, tip = pending.pop()
        if head == tip:
            continue
        side, step = (RIGHT, 1) if head < tip else (LEFT, -1)
        newest, cut, most = tip, head, -inf
        for word in range(head + step, tip + step, step):
            score = link[head, word] + half[STOP, side, word, tip]
            if score > most:
                newest, most = word, score
        most, heads[newest] = -inf, head
        for word in range(head, newest, step):
            score = link_way(half, side, head, newest, word)
            if score > most:
                cut, most = word, score
        pending.append((head, cut))
        pending.append((newest, cut + step))
        pending.append((newest, tip))
    return wholes[top], heads


@_compiled
def _ends(first: int, width: int, side: int) -> tuple[int, int, int]:
    """Return a half's head, its far end, and the step from one towards the other."""
    return (first, first + width, 1) if side == RIGHT else (first + width, first, -1)
