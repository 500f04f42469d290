"""Stage 3: find the photograph of each caption's image, and list those that cannot be used."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from pipeline_pkg.artifacts.images import IMAGE_SHARD, IMAGES, SKIPPED
from pipeline_pkg.artifacts.parquet import Row
from pipeline_pkg.formats.corpora.captions import read_entries
from pipeline_pkg.formats.corpora.rows import Names
from pipeline_pkg.formats.grounding.photographs import image_key

log = logging.getLogger(__name__)


def run(
    captions: Path, columns: Names, shards: list[Path], model: str, images: Path, skipped: Path
) -> None:
    named = {entry.caption.image_id: entry.file for entry in read_entries(captions, columns)}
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
            "%d photographs are skipped, and their captions are kept: %s. %s lists them all.",
            len(unusable),
            "; ".join("{file}, as {problem}".format_map(row) for row in unusable[:5]),
            skipped,
        )


def _closest(name: str, files: list[str]) -> list[str]:
    """Among files with the same key, prefer the same path, and then the same name."""
    path = "/" + name.replace("\\", "/")
    same_path = [file for file in files if path == f"/{file}"]
    same_end = [f for f in files if path.endswith(f"/{f}") or f"/{f}".endswith(path)]
    return same_path or same_end or files
