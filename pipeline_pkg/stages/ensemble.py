"""Gather trained models into one that averages their marginals."""

import logging
from pathlib import Path
from typing import Any

from pipeline_pkg.data.settings import Parsing
from pipeline_pkg.models.storage import save_ensemble

log = logging.getLogger(__name__)


def run(members: list[Path], parsing: dict[str, Any], model: Path) -> None:
    save_ensemble(model, members, Parsing(**parsing))
    log.info("Members: %s", ", ".join(map(str, members)))
