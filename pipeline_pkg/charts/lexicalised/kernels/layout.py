"""How the kernels are compiled, and the index arithmetic that they share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline_pkg.charts.compiling import compiler
from pipeline_pkg.charts.lexicalised.kernels.lanes import padded

Array = NDArray[Any]

BEFORE, AFTER = 0, 1

compiled = compiler(error_model="numpy")
# What Python calls, on several threads
unlocked = compiler(error_model="numpy", nogil=True)
# For helpers that allocate nothing: passing and counting their arrays costs more than they do.
inner = compiler(error_model="numpy", _nrt=False, forceinline=True)


def symbol_slots(nonterminals: int, symbols: int) -> int:
    """Return the length of a symbol axis from which both kinds of symbol load in whole vectors."""
    return padded(nonterminals + padded(symbols - nonterminals))


@inner
def symbols_of(first: int, last: int, nonterminals: int, symbols: int) -> tuple[int, int]:
    """Return the range of the symbols that can label a span."""
    return (nonterminals, symbols) if first == last else (0, nonterminals)


@inner
def head_children(
    head: int, first: int, last: int, nonterminals: int, symbols: int
) -> tuple[int, int]:
    """Return the side of a dependent span, and how many symbols its sister can have.

    The sister can be a preterminal only when the span touches the head.
    """
    touches = head + 1 == first or last + 1 == head
    return AFTER if head < first else BEFORE, symbols if touches else nonterminals


@inner
def divide(first: int, last: int, head: int, split: int) -> tuple[int, int, int, int, int]:
    """Cut a span after word `split`.

    Returns the ends of the head child, the ends of the dependent, and the head's valence.
    """
    if head <= split:
        return first, split, split + 1, last, int(first < head)
    return split + 1, last, first, split, int(head < last)


@compiled
def hook_offsets(n: int, nonterminals: int, symbols: int) -> tuple[Array, int]:
    """Lay out the hooks: a block of rows, one for each head child, for each head and dependent.

    A hook is a dependent span already combined with the rules of a head outside it, so that the
    loop over split points no longer sees the dependent's symbol or word (Eisner and Satta 1999).
    """
    offsets = np.zeros((n, n, n), np.int64)
    rows = 0
    for head in range(n):
        for first in range(n):
            for last in range(first, n):
                if not first <= head <= last:
                    offsets[head, first, last] = rows
                    rows += head_children(head, first, last, nonterminals, symbols)[1]
    return offsets, rows
