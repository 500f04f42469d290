"""A sweep: a copy of each experiment for each value of one setting."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import reduce
from operator import getitem
from typing import Any, NamedTuple

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.config.loading import RECIPE_SECTIONS, nested
from pipeline_pkg.config.recipes import System, resolve
from pipeline_pkg.config.schema import Config, Recipe

_KEY = re.compile(
    rf"(?:recipes\.(?P<only>.+?)\.)?"
    rf"(?P<key>(?:{'|'.join(RECIPE_SECTIONS)}|priors\.(?P<prior>(?:[\w-]+:)?\w+))\.(?!networks$)(?P<leaf>\w+))"
)


class Point(NamedTuple):
    of: str  # the experiment that it is a copy of
    key: str
    value: Any


def expand(
    config: Config, systems: Mapping[str, System], names: Sequence[str]
) -> tuple[dict[str, System], list[str], dict[str, Point]]:
    """Return all the systems, the experiments to run, and what each copy changes."""
    match = _KEY.fullmatch(config.sweep.key or "")
    if not match:
        raise InputError(
            f"{config.sweep.key} cannot be swept: experiments share the stages before training. "
            f"Name a key of {', '.join(RECIPE_SECTIONS)} or a prior, as in priors.late.weight."
        )
    if not config.sweep.values:
        raise InputError(f"The sweep has no values. Write it as in --sweep {match[0]}=1,2,3.")
    key, chosen = match["key"], _chosen(match, systems, names)
    recipes, experiments, origins = dict(config.recipes), [], {}
    for name in names:
        if name not in chosen:
            experiments.append(name)
        for value in config.sweep.values if name in chosen else ():
            text = "null" if value is None else str(value).lower()
            copy = f"{name}.{match['leaf']}-{re.sub(r'[^a-z0-9.-]', '_', text)}"
            recipes[copy] = Recipe(extends=name, **nested(key, value))
            experiments.append(copy)
            origins[copy] = name
    found = resolve(config.model_copy(update={"recipes": recipes}))
    points = {copy: Point(name, key, _value(found[copy], key)) for copy, name in origins.items()}
    return found, list(dict.fromkeys(experiments)), points


def _chosen(match: re.Match[str], systems: Mapping[str, System], names: Sequence[str]) -> list[str]:
    """Return the experiments that the key bears on. A prior that none has is added to each."""
    section = match["key"].partition(".")[0]
    bearing = [
        name
        for name in names
        if match["only"] in (None, name)
        and (section == "parsing" or not systems[name].ensemble)
        and (section != "training" or systems[name].is_trained())
        and (section != "transfer" or systems[name].has_parser())
    ]
    if not bearing:
        raise InputError(
            f"{match[0]} changes none of the experiments {', '.join(names)}. Correct --sweep or "
            "--experiments."
        )
    return [name for name in bearing if match["prior"] in systems[name].settings.priors] or bearing


def _value(system: System, key: str) -> Any:
    settings = asdict(system.settings) | {"transfer": system.transfer.model_dump()}
    return reduce(getitem, key.split("."), settings)
