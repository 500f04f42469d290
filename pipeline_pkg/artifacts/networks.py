"""The folder of the cue networks: their weights, their card, and a description in JSON."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pipeline_pkg.artifacts.files import write_lines
from pipeline_pkg.artifacts.model import damaged, load_settings
from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.settings import Heads

BUNDLED = Path(__file__).parents[1] / "transfer" / "networks"
DESCRIPTION, CARD = "networks.json", "card.md"
_ADAPTATION, _FORMAT_VERSION = "adaptation.json", 1
_MOST_NETWORKS, _MOST_WIDTH = 41, 16_384


class Description(NamedTuple):
    widths: list[int]  # of each network's encodings; 0 for one that reads statistics alone
    encoder: str | None
    sources: list[str]
    # The mean confidence of tags from the encoder alone: on enciphered sources, and on plain ones
    confidence: tuple[float, float]
    captions: int = 0  # how many of the networks, the last ones, are for captions
    embedded: Sequence[int] = ()  # for a student, the rows of each table that it embeds


def write_description(folder: Path, description: Description) -> None:
    values = {"format_version": _FORMAT_VERSION} | description._asdict()
    write_lines(folder / DESCRIPTION, [json.dumps(values, indent=2)])


def read_description(folder: Path) -> Description:
    try:
        values = load_settings(folder / DESCRIPTION)
        if values.pop("format_version") > _FORMAT_VERSION:
            raise InputError(f"{folder} is in a newer format than this one. Upgrade groundgram.")
        found = Description(**values)
        if (
            not 0 < len(found.widths) <= _MOST_NETWORKS
            or not 0 <= min(found.widths) <= max(found.widths) <= _MOST_WIDTH
            or len(found.embedded) > _MOST_NETWORKS
            or not all(type(size) is int and 0 < size <= _MOST_WIDTH for size in found.embedded)
        ):
            raise ValueError(found.widths)
        return found
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"{folder} has no whole {DESCRIPTION}. Name OUT/cues, from a run of the preset cues."
        ) from error


class Adaptation(NamedTuple):
    """How the networks read one corpus. It is stored beside them, in a model's `reader`."""

    heads: Heads
    encoder: str | None
    weights: dict[str, float]  # of each view
    familiarity: float | None  # of the text to the encoder: 0 for a cipher, 1 for a usual source
    tokens: int  # that were counted
    branching: float = 0.0  # see transfer/branching.py
    roots: float = 0.0  # the weight of transfer/roots.py


def write_adaptation(folder: Path, adaptation: Adaptation) -> None:
    write_lines(folder / _ADAPTATION, [json.dumps(adaptation._asdict(), indent=2)])


def read_adaptation(folder: Path) -> Adaptation:
    try:
        return Adaptation(**load_settings(folder / _ADAPTATION))
    except (OSError, ValueError, TypeError) as error:
        raise damaged(folder / _ADAPTATION) from error
