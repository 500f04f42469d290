"""A parser of any kind, to and from its folder."""

from importlib import import_module
from pathlib import Path

import torch

from pipeline_pkg.artifacts.files import atomic
from pipeline_pkg.artifacts.model import SETTINGS, damaged, read_settings, write_settings
from pipeline_pkg.core.errors import InputError
from pipeline_pkg.models.kinds import MODULES
from pipeline_pkg.models.parser import Parser

CPU = torch.device("cpu")


def parser_class(kind: str) -> type[Parser]:
    """Only a module of this package can be named, so a model's folder can bring no code."""
    if kind not in MODULES:
        raise InputError(f"This release has no model of the kind {kind!r}. Upgrade groundgram.")
    return import_module(MODULES[kind]).Model


def save_parser(folder: Path, parser: Parser) -> None:
    with atomic(folder) as partial:
        partial.mkdir()
        settings = parser.save(partial) | {"corrected": parser.is_corrected}
        write_settings(partial, language=parser.language, **settings)


def load_parser(folder: Path, device: torch.device = CPU) -> Parser:
    settings = read_settings(folder)
    try:
        parser = parser_class(settings["kind"]).load(folder, settings)
        parser.is_corrected = settings.get("corrected") is True
        return parser.to(device).eval()
    except (LookupError, TypeError, AttributeError) as error:
        raise damaged(folder / SETTINGS) from error
    except ValueError as error:
        raise damaged(folder / SETTINGS, str(error)) from error
