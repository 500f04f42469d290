"""Gather trained models into one that averages their marginals."""

import logging
from pathlib import Path
from typing import Any

from pipeline_pkg.core.settings import Parsing
from pipeline_pkg.models import ensemble
from pipeline_pkg.models.storage import load_parser, save_parser

log = logging.getLogger(__name__)


def run(members: list[Path], parsing: dict[str, Any], model: Path) -> None:
    save_parser(model, ensemble.Model(list(map(load_parser, members)), Parsing(**parsing)))
    log.info("Members: %s", ", ".join(map(str, members)))
