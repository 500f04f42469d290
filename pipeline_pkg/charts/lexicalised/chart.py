"""The chart as models call it: the fastest implementation that is exact for the input."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import torch
from torch import Tensor

from pipeline_pkg.charts.lexicalised import batched, native
from pipeline_pkg.charts.lexicalised.scores import Grammar, Potentials
from pipeline_pkg.charts.posteriors import Posteriors

log = logging.getLogger(__name__)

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
) -> Any:
    if grammar.root.device.type != "cpu":
        return log_space(grammar, potentials)
    with suppress(native.TooSharpError):
        return kernel(grammar, potentials)
    grammar = Grammar._make(t.double() if t.is_floating_point() else t for t in grammar)
    potentials = Potentials._make(part.double() for part in potentials)
    with suppress(native.TooSharpError):
        return kernel(grammar, potentials)
    _warn_once()
    found = [_alone(kernel, log_space, grammar, potentials, s) for s in range(len(grammar.rows))]
    if isinstance(found[0], Tensor):
        return torch.cat(found)
    return Potentials._make(map(torch.cat, zip(*found, strict=True)))


def _alone(
    kernel: Implementation[Any],
    log_space: Implementation[Any],
    grammar: Grammar,
    potentials: Potentials,
    sentence: int,
) -> Any:
    """The chart in log space builds every rule, so it gets one sentence at a time."""
    own, rows = slice(sentence, sentence + 1), grammar.rows[sentence]
    grammar = Grammar(
        grammar.root[own],
        grammar.emission[own],
        grammar.head_child[rows],
        grammar.word_logits[rows],
        grammar.parent_logits,
        torch.arange(len(rows))[None],
    )
    potentials = Potentials._make(part[own] for part in potentials)
    with suppress(native.TooSharpError):
        return kernel(grammar, potentials)
    return log_space(grammar, potentials)


@cache
def _warn_once() -> None:
    log.warning(
        "The grammar's rules are too sharp for the fast chart, and one that is many times slower "
        "takes over. In training, this is a sign that training.learning_rate is too high."
    )
