"""The kernel that scores each span's best subtrees under a PCFG."""

import numpy as np

from pipeline_pkg.charts.compiling import compiler
from pipeline_pkg.charts.forest import Scores

_kernel = compiler(nogil=True, fastmath=True)


@_kernel
def _raise(best: Scores, score: float, row: Scores) -> None:
    for at in range(len(best)):
        best[at] = max(best[at], score + row[at])


@_kernel
def fill_best(rules: Scores, cells: Scores) -> None:
    """Fill [first, last, symbol] from its words, under log rules [B, C, A]."""
    n, (symbols, _, count) = len(cells), rules.shape
    lowest = np.finfo(cells.dtype).min / 4
    # Each word goes into the rules once, as [word, its sister, A].
    starts = np.full((n, symbols, count), lowest, cells.dtype)
    ends = starts.copy()
    for word in range(n):
        for tag in range(count, symbols):
            _raise(starts[word].ravel(), cells[word, word, tag], rules[tag].ravel())
            for sister in range(count):
                _raise(ends[word, sister], cells[word, word, tag], rules[sister, tag])
    pairs = np.empty((count, count), cells.dtype)
    for width in range(1, n):
        for first in range(n - width):
            last = first + width
            cell = np.full(count, lowest, cells.dtype)
            for sister in range(count, symbols) if width == 1 else range(count):
                _raise(cell, cells[first + 1, last, sister], starts[first, sister])
            for sister in range(count if width > 1 else 0):
                _raise(cell, cells[first, last - 1, sister], ends[last, sister])
            pairs[:] = lowest
            for split in range(first + 1, last - 1):
                for left in range(count):
                    _raise(pairs[left], cells[first, split, left], cells[split + 1, last])
            for left in range(count if width > 2 else 0):
                for right in range(count):
                    _raise(cell, pairs[left, right], rules[left, right])
            cells[first, last, :count] = cell
