"""The chart as models call it: the fastest implementation that is exact for the input."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TypeVar

from torch import Tensor

from pipeline_pkg.charts.lexicalised import batched, native
from pipeline_pkg.charts.lexicalised.scores import Grammar, Potentials
from pipeline_pkg.charts.posteriors import Posteriors
from pipeline_pkg.core.errors import NotFiniteError

log = logging.getLogger(__name__)

Result = TypeVar("Result")
Implementation = Callable[[Grammar, Potentials], Result]


def log_partition(grammar: Grammar, potentials: Potentials, is_exact: bool = True) -> Tensor:
    """Return the log of the summed scores of each sentence's trees, as [batch].

    Unless `is_exact`, rules that are too sharp for double precision are softened, with a warning.
    """
    total = _run(native.log_partition, batched.log_partition, grammar, potentials, is_exact)
    return total.to(grammar.root.dtype)


def marginals(grammar: Grammar, potentials: Potentials, is_exact: bool = True) -> Posteriors:
    """Return root, span and arc posteriors. To differentiate them, use `batched` directly."""
    parts = _run(native.part_marginals, batched.part_marginals, grammar, potentials, is_exact)
    return Posteriors(*(part.detach().to(grammar.root.dtype) for part in parts.posteriors()))


def _run(
    kernel: Implementation[Result],
    log_space: Implementation[Result],
    grammar: Grammar,
    potentials: Potentials,
    is_exact: bool,
) -> Result:
    if grammar.root.device.type != "cpu":
        return log_space(grammar, potentials)
    with suppress(native.TooSharpError):
        return kernel(grammar, potentials)
    grammar = Grammar._make(t.double() if t.is_floating_point() else t for t in grammar)
    potentials = Potentials._make(part.double() for part in potentials)
    with suppress(native.TooSharpError):
        return kernel(grammar, potentials)
    if is_exact:
        return log_space(grammar, potentials)
    # The chart in log space would take a hundred times as long, and gigabytes.
    _warn_once()
    try:
        return kernel(grammar.softened(), potentials)
    except native.TooSharpError:
        raise NotFiniteError(
            "The grammar's rule scores are not finite. Train with a lower training.learning_rate."
        ) from None


@cache
def _warn_once() -> None:
    log.warning(
        "The grammar's rules are too sharp to compute with, so its least likely ones are raised, "
        "and results are approximate. It is a sign that training.learning_rate is too high."
    )
