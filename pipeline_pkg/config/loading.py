"""A config: the defaults, a preset, files and flags, laid over one another by one rule."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from pipeline_pkg.base.errors import InputError, unknown
from pipeline_pkg.base.settings import HERE
from pipeline_pkg.config.bundle import DEFAULTS, PRESETS
from pipeline_pkg.config.migration import migrated
from pipeline_pkg.io.yaml_text import load_yaml, read_yaml

Values = dict[str, Any]
# The sections of the config that a recipe may change
RECIPE_SECTIONS = ("model", "training", "parsing", "transfer")


def layered(values: Values, *layers: Values) -> Values:
    """Lay each layer over what is below it. A key wins over all below it, recipes included.

    So a key of a recipe's sections holds for every experiment, unless its own layer excepts one.
    Under `defaults`, such a key holds only where no recipe sets it.
    """
    for layer in layers:
        recipes = values["recipes"] if isinstance(values["recipes"], dict) else {}
        below = values | {
            "recipes": {name: _without(recipe, layer) for name, recipe in recipes.items()}
        }
        if not isinstance(defaults := layer.get("defaults", {}), dict):
            raise InputError("`defaults` must hold sections, such as training. Correct it.")
        values = merge(merge(merge(below, _implied_by(layer, values)), defaults), layer)
        values.pop("defaults", None)
    return values


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Values:
    merged = dict(base)
    for key, value in changes.items():
        is_nested = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = merge(base[key], value) if is_nested else value
    return merged


def load_preset(name: str) -> Values:
    if name not in PRESETS:
        raise unknown("preset", name, PRESETS)
    return json.loads(_preset(name))


def read_layer(path: Path) -> Values:
    """Read a config file, of this release or an earlier one."""
    layer = read_yaml(path) or {}
    if not isinstance(layer, dict):
        raise InputError(f"{path} must hold `key: value` lines, as config.yaml does.")
    return replacing(migrated(layer, load_preset("demo"), path), HERE, str(path.absolute().parent))


def as_saved(values: Values, out: Path) -> str:
    return yaml.safe_dump(portable(values, out), sort_keys=False, allow_unicode=True)


def portable(values: Values, out: Path) -> Values:
    """Name the inputs that are in a results folder so that they move with it."""
    return replacing(values, str(out.absolute()), HERE)


def assigned(assignment: str) -> Values:
    """Return the layer that `a.b=value` stands for."""
    key, equals, text = assignment.partition("=")
    if not equals:
        raise InputError(
            f"--set {assignment} has no value. Write it as in --set training.epochs=2."
        )
    return nested(key.strip(), typed(text))


def nested(key: str, value: Any) -> Values:
    name, _, below = key.partition(".")
    return {name: nested(below, value) if below else value}


def from_snakemake(config: Mapping[str, Any]) -> Values:
    """Return the layer of Snakemake's `--config`, which reads null as text.

    `data=DIR` is short for the data folder.
    """

    def read(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: read(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(read, value))
        return None if value in ("null", "Null", "NULL", "~") else value

    layer = read(config)
    is_folder = isinstance(layer.get("data"), str | int)
    return layer | {"data": {"folder": layer["data"]}} if is_folder else layer


def typed(text: str) -> Any:
    """Read a value as typed on a command line, where text need not be valid YAML."""
    try:
        return load_yaml(text, text)
    except InputError as error:
        if not isinstance(error.__cause__, yaml.YAMLError):
            raise
        return text


def value_at(values: Any, key: str) -> Any:
    """Return None where a key is absent, or a section is not one. The schema refuses that later."""
    for name in key.split("."):
        values = values.get(name) if isinstance(values, dict) else None
    return values


@cache
def _preset(name: str) -> str:
    """Return it as JSON, in which no two recipes share a section."""
    defaults, downloads, preset = (read_yaml(path) or {} for path in [*DEFAULTS, PRESETS[name]])
    return json.dumps(layered(defaults | downloads, preset) | {"preset": name})


def _without(recipe: Any, layer: Values) -> Any:
    """Take the keys that a layer sets out of a recipe. Its kind is what it is, and stays."""
    if not isinstance(recipe, dict):
        return recipe
    changed = (
        n
        for n in RECIPE_SECTIONS
        if isinstance(recipe.get(n), dict) and isinstance(layer.get(n), dict)
    )
    return recipe | {
        name: {
            key: value
            for key, value in recipe[name].items()
            if key == "kind" or key not in layer[name]
        }
        for name in changed
    }


def _implied_by(layer: Values, below: Values) -> Values:
    """A split whose files a layer names is scored, and a new text goes by its own suffix."""
    implied: Values = {}
    keys = {
        split: [f"data.{split}.{kind}" for kind in ("captions", "trees", "dependencies")]
        for split in ("dev", "test")
    }
    named = [
        split
        for split in keys
        if any(value_at(layer, key) not in (None, "auto") for key in keys[split])
    ]
    if named:
        implied["splits"] = [
            split for split in keys if split in named or split in str(below["splits"])
        ]
    for key in ("data.text", "data.train.captions"):
        if value_at(layer, key) and _suffixes(value_at(layer, key)) != _suffixes(
            value_at(below, key)
        ):
            implied["data"] = (
                {"format": None} if value_at(below, key) not in (None, [], "auto") else {}
            )
    return implied


def _suffixes(files: Any) -> set[str]:
    return {Path(str(file)).suffix for file in (files if isinstance(files, list) else [files])}


def replacing(value: Any, old: str, new: str) -> Any:
    """Replace the folder that any paths start with."""
    if isinstance(value, dict):
        return {key: replacing(item, old, new) for key, item in value.items()}
    if isinstance(value, list):
        return [replacing(item, old, new) for item in value]
    is_inside = isinstance(value, str) and value.startswith(f"{old}/")
    return new + value.removeprefix(old) if is_inside else value
