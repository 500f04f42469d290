"""A decoder in cubic time, for sentences that are too long for the lexicalised chart."""

import numpy as np

from pipeline_pkg.charts.lexicalised.kernels.layout import Array
from pipeline_pkg.core.parse import ROOT

# A phrase's first word, last word and head
Node = tuple[int, int, int]
_LEFT, _RIGHT = 0, 1


def best_heads(root: Array, arc: Array) -> list[int]:
    """Return the projective tree with the highest sum of root[word] and arc[head, dependent].

    This is Eisner's algorithm. A half is a head with all its dependents on one side, and a link
    is the part of one that ends at its newest dependent.
    """
    n = len(root)
    # [side, word, width]: by the head, and for `by_tip` by the word at the far end
    half, by_tip, link = np.zeros((3, 2, n, n))
    half_choice, link_choice = np.zeros((2, n, n), int), np.zeros((n, n), int)
    for width in range(1, n):
        firsts, lasts, falling = slice(n - width), slice(width, n), slice(width - 1, None, -1)
        # [first, width of the left half]
        meeting = half[_RIGHT, firsts, :width] + half[_LEFT, lasts, falling]
        link_choice[firsts, width] = meeting.argmax(1)
        for side, heads, tips, offset in (
            (_LEFT, lasts, firsts, -width),
            (_RIGHT, firsts, lasts, width),
        ):
            link[side, heads, width] = meeting.max(1) + arc.diagonal(offset)
            # [head, width of the link - 1]
            options = link[side, heads, 1 : width + 1] + by_tip[side, tips, falling]
            half[side, heads, width] = by_tip[side, tips, width] = options.max(1)
            half_choice[side, heads, width] = options.argmax(1) + 1

    words = np.arange(n)
    top = int((root + half[_LEFT, words, words] + half[_RIGHT, words, n - 1 - words]).argmax())
    found, pending = [ROOT] * n, [(_LEFT, top, top), (_RIGHT, top, n - 1 - top)]
    while pending:
        side, head, width = pending.pop()
        if width:
            reach = int(half_choice[side, head, width])
            dependent = head + reach if side == _RIGHT else head - reach
            found[dependent], first = head, min(head, dependent)
            cut = int(link_choice[first, reach])
            pending += [(_RIGHT, first, cut), (_LEFT, first + reach, reach - 1 - cut)]
            pending.append((side, dependent, width - reach))
    return found


def best_phrases(heads: list[int], span: Array) -> list[Node]:
    """Return, in preorder, the binary tree with these heads and the highest sum of span scores.

    All that is left to choose is the order in which each head takes from its two sides.
    """
    nodes: list[Node] = []
    below: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for word, head in enumerate(heads):
        below[head].append(word)

    def build(head: int) -> tuple[int, int]:
        extents = [build(word) for word in below[head]]
        firsts = [head, *(first for first, _ in reversed(extents) if first < head)]
        lasts = [head, *(last for _, last in extents if last > head)]
        # [1 + dependents taken on the left, 1 + those on the right]
        best = np.full((len(firsts) + 1, len(lasts) + 1), -np.inf)
        best[0, 1] = 0
        for left, right in np.ndindex(len(firsts), len(lasts)):
            before = max(best[left, right + 1], best[left + 1, right])
            best[left + 1, right + 1] = before + span[firsts[left], lasts[right]]
        left, right = len(firsts), len(lasts)
        while left and right:
            nodes.append((firsts[left - 1], lasts[right - 1], head))
            is_left = best[left - 1, right] >= best[left, right - 1]
            left, right = left - int(is_left), right - int(not is_left)
        return firsts[-1], lasts[-1]

    build(below[ROOT][0])
    return sorted(nodes, key=lambda node: (node[0], -node[1]))
