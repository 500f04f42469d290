"""Write the generated demo corpus."""

import logging
from pathlib import Path

from pipeline_pkg.base.files import write_lines
from pipeline_pkg.text.demo.corpus import IMAGES, NOTICE, rating_lines, split_lines

log = logging.getLogger(__name__)


def write_demo(**targets: Path) -> None:
    """Write the demo's files, which are named `ratings`, or SPLIT_KIND as in `dev_trees`."""
    files = {f"{s}_{kind}": lines for s in IMAGES for kind, lines in split_lines(s).items()}
    files["ratings"] = rating_lines()
    for name, path in targets.items():
        write_lines(path, files[name])
    log.info(NOTICE)
