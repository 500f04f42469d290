"""A decoder in cubic time, for sentences that the lexicalised chart is not run on."""

from math import inf

import numpy as np

from pipeline_pkg.charts.compiling import compiler
from pipeline_pkg.charts.lexicalised.kernels.layout import Array
from pipeline_pkg.doc.tree import ROOT

# A phrase's first word, last word and head
Node = tuple[int, int, int]

_compiled = compiler(nogil=True)


def best_heads(root: Array, arc: Array) -> list[int]:
    """Return the projective tree with the highest sum of root[word] and arc[head, dependent]."""
    return _best_heads(np.array(root, float), np.array(arc, float, order="C")).tolist()


def best_phrases(heads: list[int], span: Array) -> list[Node]:
    """Return, in preorder, the binary tree with these heads and the highest sum of span scores."""
    nodes = _best_phrases(np.array(heads), np.array(span, float, order="C"))
    return list(map(tuple, nodes[np.lexsort([-nodes[:, 1], nodes[:, 0]])].tolist()))


@_compiled
def _best_heads(root: Array, arc: Array) -> Array:
    """Eisner's algorithm.

    A half is a head with all its dependents on one side, and a link is the part of one that ends
    at its newest dependent. Both are indexed [head, word at the far end].
    """
    n = len(root)
    half, link = np.zeros((n, n)), np.zeros((n, n))
    newest, cut = np.zeros((n, n), np.int64), np.zeros((n, n), np.int64)
    for width in range(1, n):
        for first in range(n - width):
            last = first + width
            best = -inf
            for middle in range(first, last):
                value = half[first, middle] + half[last, middle + 1]
                if value > best:
                    best = value
                    cut[first, last] = middle
            for head, tip, step in ((first, last, 1), (last, first, -1)):
                link[head, tip], half[head, tip] = best + arc[head, tip], -inf
                for word in range(head + step, tip + step, step):
                    value = link[head, word] + half[word, tip]
                    if value > half[head, tip]:
                        half[head, tip], newest[head, tip] = value, word

    top = 0
    for word in range(n):
        if root[word] + half[word, 0] + half[word, -1] > root[top] + half[top, 0] + half[top, -1]:
            top = word
    found, pending = np.full(n, ROOT), [(top, 0), (top, n - 1)]
    while pending:
        head, tip = pending.pop()
        if head != tip:
            word = newest[head, tip]
            found[word], first, last = head, min(head, word), max(head, word)
            pending.append((first, cut[first, last]))
            pending.append((last, cut[first, last] + 1))
            pending.append((word, tip))
    return found


@_compiled
def _best_phrases(heads: Array, span: Array) -> Array:
    """All that is left to choose is the order in which each head takes from its two sides."""
    n = len(heads)
    starts, ends = np.arange(n), np.arange(n)
    for word in range(n):
        above = heads[word]
        while above != ROOT:
            starts[above], ends[above] = min(starts[above], word), max(ends[above], word)
            above = heads[above]
    nodes, count = np.empty((2 * n - 1, 3), np.int64), 0
    for head in range(n):
        firsts, lasts = [head], [head]
        while firsts[-1] > starts[head]:
            firsts.append(starts[_dependent_over(heads, firsts[-1] - 1, head)])
        while lasts[-1] < ends[head]:
            lasts.append(ends[_dependent_over(heads, lasts[-1] + 1, head)])
        # [1 + dependents taken on the left, 1 + those on the right]
        best = np.full((len(firsts) + 1, len(lasts) + 1), -inf)
        best[0, 1] = 0
        for left in range(len(firsts)):
            for right in range(len(lasts)):
                before = max(best[left, right + 1], best[left + 1, right])
                best[left + 1, right + 1] = before + span[firsts[left], lasts[right]]
        left, right = len(firsts), len(lasts)
        while left and right:
            nodes[count, 0], nodes[count, 1] = firsts[left - 1], lasts[right - 1]
            nodes[count, 2], count = head, count + 1
            if best[left - 1, right] >= best[left, right - 1]:
                left -= 1
            else:
                right -= 1
    return nodes


@_compiled
def _dependent_over(heads: Array, word: int, head: int) -> int:
    while heads[word] != head:
        word = heads[word]
    return word
