"""The chart as models call it: the kernel on the CPU, and `batched` anywhere else."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TypeVar

from torch import Tensor

from pipeline_pkg.base.errors import NotFiniteError
from pipeline_pkg.charts.lexicalised import batched, native
from pipeline_pkg.charts.lexicalised.scores import Grammar, Potentials

log = logging.getLogger(__name__)

Result = TypeVar("Result")


def log_partition(grammar: Grammar, potentials: Potentials) -> Tensor:
    """Return the log of the summed scores of each sentence's trees, as [batch].

    Rules that are too sharp for double precision are softened, with a warning.
    """
    if grammar.root.device.type != "cpu":
        return batched.log_partition(grammar, potentials)
    return _on_the_cpu(native.log_partition, grammar, potentials).to(grammar.root.dtype)


def part_marginals(grammar: Grammar, potentials: Potentials) -> Potentials:
    """Return each part's posterior. To differentiate them, use `batched` directly."""
    if grammar.root.device.type != "cpu":
        parts = batched.part_marginals(grammar, potentials)
    else:
        parts = _on_the_cpu(native.part_marginals, grammar, potentials)
    return Potentials._make(part.detach().to(grammar.root.dtype) for part in parts)


def _on_the_cpu(
    kernel: Callable[[Grammar, Potentials], Result], grammar: Grammar, potentials: Potentials
) -> Result:
    with suppress(native.TooSharpError):
        return kernel(grammar, potentials)
    grammar, potentials = grammar.double(), potentials.double()
    with suppress(native.TooSharpError):
        return kernel(grammar, potentials)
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
