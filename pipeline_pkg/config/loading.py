"""A config built from the defaults, a preset and a user's changes."""

import json
import logging
from collections.abc import Iterator, Mapping
from dataclasses import MISSING, fields
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from pipeline_pkg.artifacts.files import write_lines
from pipeline_pkg.config.bundle import DEFAULTS, PRESETS
from pipeline_pkg.core.errors import InputError, unknown
from pipeline_pkg.core.settings import Training
from pipeline_pkg.formats.text import UTF_8, read_lines
from pipeline_pkg.formats.yaml_text import load_yaml

log = logging.getLogger(__name__)

Values = dict[str, Any]

SETTLED_CONFIG = "run-config.yaml"
# The sections of the config that a recipe may change
RECIPE_SECTIONS = ("model", "training", "parsing", "transfer")
_AS_SAVED = "# As saved, so that an edit of these sections can win over the recipes: "


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Values:
    merged = dict(base)
    for key, value in changes.items():
        is_nested = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = merge(base[key], value) if is_nested else value
    return merged


def nested(key: str, value: Any) -> Values:
    name, _, below = key.partition(".")
    return {name: nested(below, value) if below else value}


def load_preset(name: str, *files: Path) -> Values:
    if name not in PRESETS:
        raise unknown("preset", name, PRESETS)
    values = json.loads(_preset(name))
    for path in files:
        values = with_file(values, path)
    return values


@cache
def _preset(name: str) -> str:
    """Return it as JSON, in which no two recipes share a section."""
    values: Values = {}
    for path in [*DEFAULTS, PRESETS[name]]:
        values = merge(values, load_yaml(path.read_text(UTF_8), str(path)) or {})
    return json.dumps(values)


def save_config(path: Path, values: Values) -> None:
    sections = json.dumps({name: values[name] for name in RECIPE_SECTIONS})
    text = yaml.safe_dump(values, sort_keys=False)
    write_lines(path, [*text.splitlines(), _AS_SAVED + sections])


def with_file(values: Values, path: Path) -> Values:
    """Lay a file over a config. In a whole config, only what its user has edited is a change."""
    lines = list(read_lines(path, encoding=UTF_8))
    layer = load_yaml("".join(lines), str(path)) or {}
    if not isinstance(layer, dict):
        raise InputError(f"{path} must hold `key: value` lines, as config.yaml does.")
    if path.resolve() in map(Path.resolve, [*DEFAULTS, *PRESETS.values()]):
        return merge(values, layer)
    if not {"seeds", "data", "vectors", "model", "training", "recipes"} <= layer.keys():
        return with_changes(values, layer)
    note = next((line.removeprefix(_AS_SAVED) for line in lines if line.startswith(_AS_SAVED)), "")
    # It may be from before these keys, and then no recipe had them.
    later = {own.name: own.default for own in fields(Training) if own.default is not MISSING}
    lacking = {key: value for key, value in later.items() if not _has(layer, "training", key)}
    values = merge(with_changes(values, {"training": lacking}), layer)
    if "download" in layer and isinstance(layer["recipes"], dict):
        # A saved recipe is whole, and gets none of the keys that later releases gave its namesake.
        values["recipes"] = values["recipes"] | layer["recipes"]
    if "download" in layer and not note:
        _warn_of_edits(values, path)
        return values
    origin = load_yaml(note, str(path)) if note else load_preset("demo")
    for section, key, value in _recipe_keys(layer):
        if value != (before := _get(origin, section, key)):
            for name in _recipes_with(values, section, key):
                shipped = (_get(load_preset(own), "recipes", name, section, key) for own in PRESETS)
                if values["recipes"][name][section][key] in [before, *shipped]:
                    values = merge(values, {"recipes": {name: {section: {key: value}}}})
    return values


def _warn_of_edits(values: Values, path: Path) -> None:
    """An earlier release saved no note of what was edited, so its file is taken as it stands."""
    presets = list(map(load_preset, PRESETS))
    for section, key, value in _recipe_keys(values):
        recipes = _recipes_with(values, section, key)
        others = [name for name in recipes if values["recipes"][name][section][key] != value]
        if others and value not in (_get(preset, section, key) for preset in presets):
            log.warning(
                "In %s, %s.%s does not hold for %s, whose recipes set it. To change those too, "
                "add --set %s.%s=%s.",
                *(path, section, key, ", ".join(others), section, key, json.dumps(value)),
            )


def with_changes(values: Values, changes: Values) -> Values:
    """A key of a recipe's sections holds for every experiment, unless `changes` excepts one."""
    longest = _get(changes, "training", "max_length")
    limits = [_get(values, "training", key) for key in ("first_max_length", "max_length")]
    if longest is not None and limits[0] == limits[1]:
        # Without a curriculum, the first epoch's limit would undo a higher one.
        changes = merge({"training": {"first_max_length": longest}}, changes)
    for section, key, value in _recipe_keys(changes):
        for name in _recipes_with(values, section, key):
            values = merge(values, {"recipes": {name: {section: {key: value}}}})
    return merge(values, changes)


def override(values: Values, assignment: str) -> Values:
    """Apply `a.b=value`."""
    key, equals, text = assignment.partition("=")
    if not equals:
        raise InputError(
            f"--set {assignment} has no value. Write it as in --set training.epochs=2."
        )
    return with_changes(values, nested(key.strip(), typed(text)))


def typed(text: str) -> Any:
    """Read a value as typed on a command line, where text need not be valid YAML."""
    try:
        return load_yaml(text, text)
    except InputError as error:
        if not isinstance(error.__cause__, yaml.YAMLError):
            raise
        return text


def _get(values: Any, *keys: str) -> Any:
    """Return None where a key is absent, or a section is not one. The schema refuses that later."""
    for key in keys:
        values = values.get(key) if isinstance(values, dict) else None
    return values


def _has(layer: Values, section: str, key: str) -> bool:
    return isinstance(layer[section], dict) and key in layer[section]


def _recipe_keys(layer: Values) -> Iterator[tuple[str, str, Any]]:
    for section in RECIPE_SECTIONS:
        if isinstance(layer.get(section), dict):
            yield from ((section, key, value) for key, value in layer[section].items())


def _recipes_with(values: Values, section: str, key: str) -> list[str]:
    recipes = values["recipes"] if isinstance(values["recipes"], dict) else {}
    sections = ((name, _get(recipe, section)) for name, recipe in recipes.items())
    return [name for name, own in sections if isinstance(own, dict) and key in own]
