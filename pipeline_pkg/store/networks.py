"""The JSON beside the parser's weights: what its networks are, and how they read one text."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, FiniteFloat, TypeAdapter

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.files import write_lines
from pipeline_pkg.base.settings import Heads
from pipeline_pkg.store.migrations import migrated_description
from pipeline_pkg.store.model import damaged, load_json

BUNDLED = Path(__file__).parents[1] / "parser" / "networks"
DESCRIPTION, _ADAPTATION, _FORMAT_VERSION = "networks.json", "adaptation.json", 2
# The bounds keep a damaged file from asking for all the memory.
_Size = Annotated[int, Field(ge=1, le=16_384)]


@dataclass(frozen=True)
class Shape:
    """One network: its features and outputs by name, each with what it is built from."""

    hidden: Annotated[int, Field(ge=1, le=1024)]
    features: dict[str, Annotated[list[_Size], Field(max_length=64)]]
    outputs: dict[str, list[str]]


@dataclass(frozen=True)
class Calibration:
    """The log odds that a head is right: a line through those that the networks give it."""

    slope: FiniteFloat
    intercept: FiniteFloat
    familiarity: FiniteFloat  # what the text's familiarity adds to the intercept
    spread: FiniteFloat  # most languages' accuracy is this near to their mean probability


@dataclass(frozen=True)
class Description:
    """Some networks, and what they were trained on."""

    networks: Annotated[list[Shape], Field(min_length=1, max_length=41)]
    encoder: str | None
    sources: list[str]
    # The mean confidence of tags from the encoder alone: on enciphered sources, and on plain ones
    confidence: tuple[float, float]
    translator: Shape | None = None  # the network that parses translations and glosses
    calibration: dict[str, Calibration] = field(default_factory=dict)  # by the kind of evidence


@dataclass(frozen=True)
class Adaptation:
    """How the networks read one text. It is stored beside them, in a model's `reader`."""

    heads: Heads
    encoder: str | None  # its name, and never its place on a disk
    weights: dict[str, float]  # of each view
    familiarity: float | None  # of the text to the encoder: 0 for a cipher, 1 for a usual source
    tokens: int  # that were counted
    branching: float = 0.0  # see parser/branching.py
    roots: float = 0.0  # the weight of parser/roots.py
    precision: Literal["auto", "float32"] = "float32"  # of the encoder
    corrected: bool = False  # whether examples have trained the networks
    calibration: dict[str, Calibration] = field(default_factory=dict)  # with its familiarity added
    is_strict: bool = False  # whether its trees are held to doc/guidelines.py


def write_description(folder: Path, description: Description) -> None:
    _write(folder / DESCRIPTION, description)


def read_description(folder: Path) -> Description:
    try:
        values = load_json(folder / DESCRIPTION, _FORMAT_VERSION)
        is_old = values["format_version"] < _FORMAT_VERSION
        return TypeAdapter(Description).validate_python(
            migrated_description(values) if is_old else values
        )
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"{folder} has no whole {DESCRIPTION}. Name OUT/cues, from a run of the preset cues."
        ) from error


def write_adaptation(folder: Path, adaptation: Adaptation) -> None:
    _write(folder / _ADAPTATION, adaptation)


def read_adaptation(folder: Path) -> Adaptation:
    try:
        values = load_json(folder / _ADAPTATION, _FORMAT_VERSION)
        return TypeAdapter(Adaptation).validate_python(values)
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise damaged(folder / _ADAPTATION) from error


def _write(path: Path, values: Any) -> None:
    write_lines(path, [json.dumps({"format_version": _FORMAT_VERSION} | asdict(values), indent=2)])
