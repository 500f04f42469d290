"""Stage 3: label each photograph with a verb, and a noun for each of its roles."""

import logging
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from pipeline_pkg.artifacts.images import IMAGES, LABELS, PROMPTS
from pipeline_pkg.artifacts.parquet import Row
from pipeline_pkg.formats.grounding.inventory import read_inventory_files
from pipeline_pkg.vision.labeller import Labeller

log = logging.getLogger(__name__)


def run(images: Path, inventory: list[Path], prompts: Path, labels: Path) -> None:
    labeller = Labeller(read_inventory_files(inventory), PROMPTS.table(prompts).to_pylist())
    file = IMAGES.open(images)

    def rows() -> Iterator[Row]:
        for batch in file.iter_batches(1024):
            found = labeller.label(np.stack(batch["vector"].to_numpy(zero_copy_only=False)))
            for row, label in zip(batch.drop_columns("vector").to_pylist(), found, strict=True):
                yield label | {"image_id": row["image_id"], "labelled_by": row["source"]}

    LABELS.write(labels, rows())
    log.info("%d photographs are model-labelled", file.metadata.num_rows)
