"""The stages that give each caption's image a vector and a label."""

import logging
import zlib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from pipeline_pkg.doc.vectors import Matrix
from pipeline_pkg.grounding.vision.labeller import Labeller
from pipeline_pkg.io.grounding.features import read_features
from pipeline_pkg.io.grounding.inventory import read_inventory_files
from pipeline_pkg.io.grounding.photographs import image_key
from pipeline_pkg.io.reading import read_split
from pipeline_pkg.io.records import Request
from pipeline_pkg.store.grounding import read_situations
from pipeline_pkg.store.images import IMAGE_SHARD, IMAGES, LABELS, PROMPTS, SKIPPED, STAND_IN
from pipeline_pkg.store.parquet import Row

log = logging.getLogger(__name__)

DIMENSIONS = 256


def match_photographs(
    captions: Path,
    reading: dict[str, Any],
    shards: list[Path],
    model: str,
    images: Path,
    skipped: Path,
) -> None:
    """Find the photograph of each caption's image, and list those that cannot be used."""
    named = {s.image_id: s.comment("file_name") for s in read_split(Request(captions, **reading))}
    named.pop("", None)
    problems = {
        row["file"]: row["problem"]
        for shard in shards
        for row in IMAGE_SHARD.rows(shard, "file", "problem")
    }
    by_key = defaultdict(list)
    for file in sorted(problems):
        by_key[image_key(file)].append(file)

    owners, unusable = defaultdict(list), []
    for image, name in named.items():
        name = name or image
        files = _closest(name, by_key.get(image_key(name)) or by_key.get(image_key(image), []))
        problem = "it is not in the folder" if not files else problems[files[0]]
        problem = f"it could be any of {', '.join(files)}" if len(files) > 1 else problem
        if problem:
            unusable.append({"image_id": image, "file": name, "problem": problem})
            log.info("Skipped %s: %s", name, problem)
        else:
            owners[files[0]].append(image)
    if not named:
        log.warning("%s names no images, so its captions get no photographs.", captions)

    def rows() -> Iterator[Row]:
        for row in (row for shard in shards for row in IMAGE_SHARD.rows(shard, "file", "vector")):
            yield from (row | {"image_id": i, "source": model} for i in owners.get(row["file"], []))

    IMAGES.write(images, rows())
    SKIPPED.write(skipped, unusable)
    log.info("%d of %d images have a photograph", len(named) - len(unusable), len(named))
    if unusable:
        log.warning(
            "%d photographs are skipped, and their captions kept: %s. artifacts/skipped has all.",
            len(unusable),
            "; ".join("{file}, as {problem}".format_map(row) for row in unusable[:5]),
        )


def _closest(name: str, files: list[str]) -> list[str]:
    """Among files with the same key, prefer the same path, and then the same name."""
    path = "/" + name.replace("\\", "/")
    same_path = [file for file in files if path == f"/{file}"]
    same_end = [f for f in files if path.endswith(f"/{f}") or f"/{f}".endswith(path)]
    return same_path or same_end or files


def label(images: Path, inventory: list[Path], prompts: Path, labels: Path) -> None:
    """Label each photograph with a verb, and a noun for each of its roles."""
    labeller = Labeller(read_inventory_files(inventory), PROMPTS.table(prompts).to_pylist())
    file = IMAGES.open(images)

    def rows() -> Iterator[Row]:
        for batch in file.iter_batches(1024):
            found = labeller.label(np.stack(batch["vector"].to_numpy(zero_copy_only=False)))
            for row, label in zip(batch.drop_columns("vector").to_pylist(), found, strict=True):
                yield label | {"image_id": row["image_id"], "labelled_by": row["source"]}

    LABELS.write(labels, rows())
    log.info("%d photographs are model-labelled", file.metadata.num_rows)


def other_vectors(
    images: Path,
    reading: dict[str, Any] | None = None,
    captions: Path | None = None,
    features: Path | None = None,
    situations: Path | None = None,
) -> None:
    """Image vectors without photographs: a user's features, or each frame as a stand-in."""
    source, vectors = STAND_IN, {}
    if captions and features:
        ids = [s.image_id for s in read_split(Request(captions, **reading or {}))]
        source, vectors = features.name, read_features(features, ids)
    elif situations:
        for image, frame in read_situations(situations).items():
            vectors[image] = np.sum([_direction(label) for label in frame.labels()], axis=0)
    rows = ({"image_id": i, "source": source, "vector": vector} for i, vector in vectors.items())
    IMAGES.write(images, rows)
    log.info("%d image vectors, from %s", len(vectors), source)


@cache
def _direction(label: str) -> Matrix:
    """Random directions are nearly orthogonal, so their sum stands for a set of labels."""
    random = np.random.default_rng(zlib.crc32(label.encode()))
    return random.standard_normal(DIMENSIONS, np.float32) / DIMENSIONS**0.5
