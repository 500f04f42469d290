"""The lexicalised tree with the highest sum of root, span and arc scores, with no grammar."""

from math import inf

import numpy as np

from pipeline_pkg.charts.lexicalised.kernels.layout import Array, compiled, divide


@compiled
def best_trees(root: Array, span: Array, arc: Array, nodes: Array) -> None:
    """Write each best tree's nodes in preorder, as rows of first, last and head. O(n^4) time."""
    for s in range(len(root)):
        _run_sentence(root[s], span[s], arc[s], nodes[s])


@compiled
def _run_sentence(root: Array, span: Array, arc: Array, nodes: Array) -> None:
    n = len(root)
    # [first, last, head]: a span's best score when `head` heads it or, from outside, governs it
    score = np.zeros((n, n, n))
    # The same axes: the split point, or the span's own head
    choice = np.zeros((n, n, n), np.int64)
    for width in range(1, n + 1):
        for first in range(n - width + 1):
            last = first + width - 1
            if width > 1:
                for head in range(first, last + 1):
                    best, choice[first, last, head] = -inf, first
                    for split in range(first, last):
                        value = score[first, split, head] + score[split + 1, last, head]
                        if value > best:
                            best, choice[first, last, head] = value, split
                    score[first, last, head] = best + span[first, last]
            for head in range(n):
                if not first <= head <= last:
                    best, choice[first, last, head] = -inf, first
                    for word in range(first, last + 1):
                        value = score[first, last, word] + arc[head, word]
                        if value > best:
                            best, choice[first, last, head] = value, word
                    score[first, last, head] = best

    top = 0
    for head in range(n):
        if score[0, n - 1, head] + root[head] > score[0, n - 1, top] + root[top]:
            top = head
    pending = [(0, n - 1, top)]
    for index in range(2 * n - 1):
        first, last, head = pending.pop()
        nodes[index, 0], nodes[index, 1], nodes[index, 2] = first, last, head
        if first < last:
            i, j, start, end, _ = divide(first, last, head, choice[first, last, head])
            child, other = (i, j, head), (start, end, choice[start, end, head])
            pending.append(child if i > start else other)
            pending.append(other if i > start else child)
