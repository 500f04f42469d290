"""Give a trained model its default decoder and priors, so that changing those retrains nothing."""

import json
import logging
import shutil
from pathlib import Path
from typing import Any

from pipeline_pkg.data.files import atomic, write_lines

log = logging.getLogger(__name__)


def run(trained: Path, parsing: dict[str, Any], model: Path) -> None:
    with atomic(model) as partial:
        shutil.copytree(trained, partial, ignore=shutil.ignore_patterns(".*"))
        settings = json.loads((partial / "settings.json").read_bytes())
        settings.get("experiment", settings)["parsing"] = parsing
        write_lines(partial / "settings.json", [json.dumps(settings, indent=2)])
    log.info("Defaults: %s", parsing)
