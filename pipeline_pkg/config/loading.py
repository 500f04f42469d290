"""A config built from the defaults, a preset and overrides."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from pipeline_pkg.config.bundle import DEFAULTS, PRESETS
from pipeline_pkg.core.errors import InputError, unknown
from pipeline_pkg.formats.text import read_yaml

SETTLED_CONFIG = "run-config.yaml"
# The sections of the config that a recipe may change
RECIPE_SECTIONS = ("model", "training", "parsing", "transfer")


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        is_nested = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = merge(base[key], value) if is_nested else value
    return merged


def nested(key: str, value: Any) -> dict[str, Any]:
    name, _, below = key.partition(".")
    return {name: nested(below, value) if below else value}


def load_preset(name: str, *files: Path) -> dict[str, Any]:
    if name not in PRESETS:
        raise unknown("preset", name, PRESETS)
    values: dict[str, Any] = {}
    for path in [*DEFAULTS, PRESETS[name], *files]:
        layer = read_yaml(path) or {}
        if not isinstance(layer, dict):
            raise InputError(f"{path} must hold `key: value` lines, as config.yaml does.")
        values = merge(values, layer)
    return values


def typed(text: str) -> Any:
    """Read a value as typed on a command line."""
    try:
        return yaml.safe_load(text)
    except yaml.YAMLError:
        return text


def override(values: dict[str, Any], assignment: str) -> dict[str, Any]:
    """Apply `a.b=value`. A key of a recipe's sections then holds for every experiment."""
    key, equals, text = assignment.partition("=")
    if not equals:
        raise InputError(
            f"--set {assignment} has no value. Write it as in --set training.epochs=2."
        )
    # In YAML, the code of Norwegian reads as false.
    changes = nested(key.strip(), text if key.strip() == "language" else typed(text))
    [(section, change)] = changes.items()
    if section in RECIPE_SECTIONS and isinstance(change, dict):
        changes["recipes"] = {
            name: {section: {key: change[key] for key in change.keys() & recipe[section]}}
            for name, recipe in values["recipes"].items()
            if isinstance(recipe, dict) and isinstance(recipe.get(section), dict)
        }
    return merge(values, changes)
