"""Give a trained model its default decoder and priors, so that changing those retrains nothing."""

import logging
import shutil
from pathlib import Path
from typing import Any

from pipeline_pkg.artifacts.files import atomic
from pipeline_pkg.artifacts.model import set_parsing

log = logging.getLogger(__name__)


def run(trained: Path, parsing: dict[str, Any], model: Path) -> None:
    with atomic(model) as partial:
        shutil.copytree(trained, partial, ignore=shutil.ignore_patterns(".*"))
        set_parsing(partial, parsing)
    log.info("Defaults: %s", parsing)
