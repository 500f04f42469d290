"""Give a trained model its default decoder and priors, so that changing those retrains nothing."""

import logging
import shutil
from pathlib import Path
from typing import Any

from pipeline_pkg.artifacts.files import atomic
from pipeline_pkg.artifacts.model import set_parsing

log = logging.getLogger(__name__)

_HIDDEN = shutil.ignore_patterns(".*")


def run(trained: Path, parsing: dict[str, Any], model: Path, reader: Path | None = None) -> None:
    """`reader` has learnt from examples, and replaces the one that the model was trained with."""
    with atomic(model) as partial:
        shutil.copytree(trained, partial, ignore=_HIDDEN)
        for own in list(partial.rglob("reader")) if reader else ():
            shutil.copytree(str(reader), own, ignore=_HIDDEN, dirs_exist_ok=True)
        set_parsing(partial, parsing, corrected=reader is not None)
    log.info("Defaults: %s", parsing)
