"""The weighted sum of an experiment's priors, in the form that the charts take."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.hardware import upload
from pipeline_pkg.base.settings import Prior
from pipeline_pkg.base.user_code import is_users
from pipeline_pkg.charts.lexicalised.scores import Potentials
from pipeline_pkg.grammar.priors.catalogue import TERMS
from pipeline_pkg.grammar.priors.evidence import Evidence, Parts, Term


def potentials(
    priors: Mapping[str, Prior],
    evidence: Evidence,
    progress: float,
    like: Tensor | None = None,
    terms: Mapping[str, Term] = TERMS,
) -> Potentials:
    """Sum the priors, when a share `progress` of training is done. Parsing uses 1.

    The terms are summed on the device of `like`. None reads from it, so the host runs ahead.
    """
    total = Potentials.zeros(torch.empty(evidence.ids.shape) if like is None else like)
    mirror_image = None
    for name, prior in priors.items():
        term, weight = terms[name], prior.weight_at(progress)
        if not weight:
            continue
        view, summed = term.view and getattr(evidence, term.view), total
        if view and not view.head_initial:
            summed = mirror_image = mirror_image or Potentials.zeros(total.root)
        parts = term.score(view or evidence)
        if is_users(name):
            _check(name, parts, total)
        if prior.placement == "root" and parts.span is not None:
            parts = Parts(root=np.broadcast_to(parts.span, total.span.shape)[:, 0, -1])
        for target, part in zip(summed, parts, strict=True):
            if isinstance(part, Tensor):
                target += upload(weight * part, target.device)
            elif part is not None:
                weighted = np.ascontiguousarray(weight * part, np.float32)
                target += upload(torch.from_numpy(weighted), target.device)
    if mirror_image:
        return Potentials._make(map(torch.add, total, mirror_image.mirrored()))
    return total


def _check(name: str, parts: Parts, total: Potentials) -> None:
    """Refuse scores that would fail far from their cause, or broadcast along the wrong axes."""
    if not isinstance(parts, Parts):
        raise InputError(f"The prior {name} returns no Parts. Return one, as in Parts(arc=scores).")
    for field, part, target in zip(Parts._fields, parts, total, strict=True):
        if part is None:
            continue
        shape, wanted = tuple(np.shape(part)), tuple(target.shape)
        fits = all(size in (1, full) for size, full in zip(shape, wanted, strict=False))
        if len(shape) != len(wanted) or not fits:
            raise InputError(
                f"The prior {name} gives `{field}` the shape {shape}. Give it {wanted}, with 1 for "
                "any axis that it does not vary along."
            )
        # Reading a tensor back would make a GPU wait.
        if getattr(part, "is_cpu", True) and not (part < np.inf).all():
            raise InputError(f"The prior {name} gives `{field}` NaN or infinity. Give numbers.")
