"""A model's settings.json. Its other files are safetensors and Parquet, so none can run code."""

import json
from math import isfinite
from pathlib import Path
from typing import Any

from pipeline_pkg import __version__
from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.files import write_lines
from pipeline_pkg.store.migrations import migrated_settings

BUNDLED = Path(__file__).parents[1] / "english"
FORMAT_VERSION = 4
SETTINGS, WEIGHTS, CARD, READER = "settings.json", "weights.safetensors", "card.md", "reader"
DIVISION_FILE, MORPHOLOGY_FILE = "division.parquet", "morphology.parquet"


def write_settings(folder: Path, **settings: Any) -> None:
    header = {"format_version": FORMAT_VERSION, "groundgram": __version__}
    write_lines(folder / SETTINGS, [json.dumps(header | settings | header, indent=2)])


def read_settings(folder: Path) -> dict[str, Any]:
    path = folder / SETTINGS
    if not path.is_file():
        raise InputError(
            f"{folder} is not a model: it has no {SETTINGS}. Name a folder such as "
            "OUT/models/EXPERIMENT/SEED."
        )
    try:
        settings = load_json(path, FORMAT_VERSION)
        if settings["format_version"] < FORMAT_VERSION:
            settings = migrated_settings(settings)
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise damaged(path) from error
    types = [type(settings.get(key)) for key in ("kind", "language", "seed")]
    if types != [str, str, int] or not isinstance(settings.get("letters", ""), str):
        raise damaged(path)
    return settings


def load_json(path: Path, version: int) -> Any:
    """Raise a ValueError for JSON that is broken, or has a number that is not finite."""

    def finite(text: str) -> float:
        if not isfinite(float(text)):
            raise ValueError(text)
        return float(text)

    try:
        values = json.loads(path.read_bytes(), parse_float=finite, parse_constant=finite)
    except RecursionError as error:
        raise ValueError(path) from error
    if values.get("format_version", 0) > version:
        raise InputError(f"{path.parent} is in a newer format than this one. Upgrade groundgram.")
    return values


def damaged(path: Path, cause: str = "") -> InputError:
    problem = f"is damaged: {cause}" if cause else "is missing, cut short or damaged"
    return InputError(f"{path} {problem}. Copy or train the model again.")
