"""Refuse a setting that a user has changed, but that nothing in the run would read."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pipeline_pkg.base.errors import InputError, unknown
from pipeline_pkg.config.plan import Plan
from pipeline_pkg.grammar.priors.catalogue import OUTSIDE


def refuse_unused(plan: Plan, base: Mapping[str, Any], set_keys: Sequence[str]) -> None:
    """Refuse such a change to `base`. `set_keys` are the keys that `--set` gave."""
    for problem in _problems(plan, base) if plan.experiments else ():
        raise InputError(problem)
    named = {key.split(".")[1] for key in set_keys if key.startswith("recipes.")}
    used = plan.lineage([*plan.config.experiments, *plan.experiments])
    for name in sorted(named & plan.config.recipes.keys() - {*base["recipes"], *used}):
        raise unknown("recipe", name, base["recipes"])


def _problems(plan: Plan, base: Mapping[str, Any]) -> Iterator[str]:
    config, data = plan.config, plan.config.data

    def is_new(key: str) -> bool:
        return getattr(data, key) not in (None, base["data"][key])

    if config.heads == "content" != base["heads"] and not plan.readers_in_use():
        yield "Only the neural parser gives content heads. Add --experiments transfer."
    if is_new("ratings") and plan.concreteness() != "norms":
        yield f"With concreteness={config.concreteness}, no ratings are read. Leave one out."
    if is_new("ratings_scale") and not (plan.concreteness() == "norms" and plan.file("ratings")):
        yield "--ratings-scale is the scale of a file of ratings. Give --ratings, or leave it out."
    if config.vision.inventory not in (None, base["vision"]["inventory"]) and not plan.photographs:
        yield "An inventory is for labelling photographs. Give --images, or leave it out."
    if is_new("scores") and not any(plan.has_prior(name, OUTSIDE) for name in plan.experiments):
        yield "No experiment reads --scores. Give one the prior outside_spans or outside_arcs."
    if is_new("tiers") and not data.text:
        yield "--tiers says how to read a text. Give --text, or leave it out."
    if data.text and data.train.captions not in (None, base["data"]["train"]["captions"]):
        yield "data.text and data.train.captions both name the training sentences. Give one."
    if (
        config.training.captions == "framed" != base["training"]["captions"]
        and not plan.has_frames()
    ):
        yield "training.captions is framed, but there are no frames. Give --frames or --images."
    for name in plan.experiments:
        recipe = config.recipes.get(name)
        if (
            recipe
            and plan.systems[name].ensemble
            and (recipe.model or recipe.training or recipe.priors)
        ):
            yield f"{name} is an ensemble, and trains nothing. Change the recipe of its members."
