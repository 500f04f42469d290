"""The chart as models call it: the fastest implementation that is exact for the input."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from torch import Tensor

from pipeline_pkg.charts.lexicalised import batched, native
from pipeline_pkg.charts.lexicalised.scores import Grammar, Potentials
from pipeline_pkg.charts.posteriors import Posteriors

Result = TypeVar("Result")
Implementation = Callable[[Grammar, Potentials], Result]


def log_partition(grammar: Grammar, potentials: Potentials) -> Tensor:
    """Return the log of the summed scores of each sentence's trees, as [batch]."""
    total = _run(native.log_partition, batched.log_partition, grammar, potentials)
    return total.to(grammar.root.dtype)


def marginals(grammar: Grammar, potentials: Potentials) -> Posteriors:
    """Return root, span and arc posteriors. To differentiate them, use `batched` directly."""
    parts = _run(native.part_marginals, batched.part_marginals, grammar, potentials)
    return Posteriors(*(part.detach().to(grammar.root.dtype) for part in parts.posteriors()))


def _run(
    kernel: Implementation[Result],
    log_space: Implementation[Result],
    grammar: Grammar,
    potentials: Potentials,
) -> Result:
    if grammar.root.device.type != "cpu":
        return log_space(grammar, potentials)
    with suppress(native.TooSharpError):
        return kernel(grammar, potentials)
    grammar = Grammar._make(t.double() if t.is_floating_point() else t for t in grammar)
    potentials = Potentials._make(part.double() for part in potentials)
    with suppress(native.TooSharpError):
        return kernel(grammar, potentials)
    return log_space(grammar, potentials)
