"""A grammar of any kind, to and from its folder."""

from importlib import import_module
from pathlib import Path

import torch

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.files import atomic
from pipeline_pkg.base.plugins import class_in
from pipeline_pkg.base.user_code import defined_as, is_users
from pipeline_pkg.grammar.base import ChartParser
from pipeline_pkg.grammar.kinds import MODULES
from pipeline_pkg.store.model import SETTINGS, damaged, read_settings, write_settings

CPU = torch.device("cpu")


def parser_class(kind: str) -> type[ChartParser]:
    """Return a kind's class, from this package or a file that the user has named."""
    if is_users(kind):
        if not (isinstance(found := defined_as(kind), type) and issubclass(found, ChartParser)):
            raise InputError(f"{kind} is no model. Make it a subclass of ChartParser.")
        return found
    if kind not in MODULES:
        raise InputError(f"This release has no model of the kind {kind!r}. Upgrade groundgram.")
    return class_in(import_module(MODULES[kind]), ChartParser)


def save_parser(folder: Path, parser: ChartParser) -> None:
    with atomic(folder) as partial:
        partial.mkdir()
        write_settings(partial, language=parser.language, **parser.save(partial))


def load_parser(folder: Path, device: torch.device = CPU) -> ChartParser:
    settings = read_settings(folder)
    try:
        return parser_class(settings["kind"]).load(folder, settings).to(device).eval()
    except (LookupError, TypeError, AttributeError) as error:
        raise damaged(folder / SETTINGS) from error
    except ValueError as error:
        raise damaged(folder / SETTINGS, str(error)) from error
