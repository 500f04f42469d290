"""A model's settings.json. Its other files are safetensors and Parquet, so none can run code."""

import json
from math import isfinite
from pathlib import Path
from typing import Any

from pipeline_pkg import __version__
from pipeline_pkg.artifacts.files import write_lines
from pipeline_pkg.core.errors import InputError

BUNDLED = Path(__file__).parents[1] / "english"
FORMAT_VERSION = 2
SETTINGS, WEIGHTS = "settings.json", "weights.safetensors"
# What a stored model was trained with, if it is older than one of these keys
_IMPLIED: dict[str, dict[str, Any]] = {
    "model": {"kind": "lpcfg", "predicts": "both", "images": False},
    "training": {"captions": "all"},
}


def write_settings(folder: Path, **settings: Any) -> None:
    header = {"format_version": FORMAT_VERSION, "groundgram": __version__}
    write_lines(folder / SETTINGS, [json.dumps(header | settings, indent=2)])


def read_settings(folder: Path) -> dict[str, Any]:
    path = folder / SETTINGS
    if not path.is_file():
        raise InputError(
            f"{folder} is not a model: it has no {SETTINGS}. Name a folder such as "
            "OUT/models/EXPERIMENT/SEED."
        )
    try:
        settings = load_settings(path)
        if settings["format_version"] > FORMAT_VERSION:
            raise InputError(f"{folder} is in a newer format than this one. Upgrade groundgram.")
        for section, values in _IMPLIED.items() if "experiment" in settings else ():
            settings["experiment"][section] = values | settings["experiment"][section]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise damaged(path) from error
    kinds = [
        type(settings.get(key, 0 if key == "seed" else None))
        for key in ("kind", "language", "seed")
    ]
    if kinds != [str, str, int]:
        raise damaged(path)
    return settings


def load_settings(path: Path) -> Any:
    """Raise a ValueError for JSON that is broken, or has a number that is not finite."""

    def finite(text: str) -> float:
        if not isfinite(float(text)):
            raise ValueError(text)
        return float(text)

    try:
        return json.loads(path.read_bytes(), parse_float=finite, parse_constant=finite)
    except RecursionError as error:
        raise ValueError(path) from error


def set_parsing(folder: Path, parsing: dict[str, Any], corrected: bool) -> None:
    settings = read_settings(folder) | {"corrected": corrected}
    # An ensemble has no experiment of its own.
    settings.get("experiment", settings)["parsing"] = parsing
    write_settings(folder, **settings)


def damaged(path: Path, cause: str = "") -> InputError:
    problem = f"is damaged: {cause}" if cause else "is missing, cut short or damaged"
    return InputError(f"{path} {problem}. Copy or train the model again.")
