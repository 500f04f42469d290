"""A config of an earlier release, brought to today's keys. Each says what it said then."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.store.migrations import IMPLIED

log = logging.getLogger(__name__)

FORMAT_VERSION = 4


def migrated(layer: dict[str, Any], defaults: dict[str, Any], path: Path) -> dict[str, Any]:
    """Take a file with any keys. The schema refuses whatever is malformed here."""
    if isinstance(version := layer.get("format_version"), int) and version > FORMAT_VERSION:
        raise InputError(f"{path} is in a newer format than this one. Upgrade groundgram.")
    if version is not None:
        return layer
    with suppress(AttributeError, TypeError, KeyError):
        layer.get("evaluation", {}).pop("trivial", None)
        for name, recipe in layer.get("recipes", {}).items():
            if recipe.get("priors", {}).pop("shared", None) is not None:
                log.warning(
                    "In %s, %s has the prior shared, which added nothing and is gone.", path, name
                )
        if {"seeds", "data", "vectors", "model", "training", "recipes"} <= layer.keys():
            _migrate_whole(layer, defaults)
    return layer


def _migrate_whole(config: dict[str, Any], defaults: dict[str, Any]) -> None:
    """Take a copy of config.yaml, or a run's saved settings."""
    data, longest = config["data"], config["training"]["max_length"]
    for section, values in IMPLIED.items():
        config[section] = values | config[section]
    for training in [
        config["training"],
        *(r.get("training", {}) for r in config["recipes"].values()),
    ]:
        if training.get("first_max_length") == training.get("max_length", longest):
            training["first_max_length"] = None
    # Its keys would otherwise hold for the recipes that came after it.
    config["recipes"] = defaults["recipes"] | config["recipes"]
    if data.get("raise_adpositions", False) == (config.get("heads") == "function"):
        data["raise_adpositions"] = None
    config["preset"] = "text" if data.get("text") else "custom" if data.get("hold_out") else None
