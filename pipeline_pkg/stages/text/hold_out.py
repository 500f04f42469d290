"""Divide one file of captions into splits, by its own marks or else by holding images out."""

import hashlib
import logging
from collections import Counter
from pathlib import Path

from pipeline_pkg.artifacts.text import CAPTIONS
from pipeline_pkg.core.errors import InputError
from pipeline_pkg.formats.corpora.captions import Entry, read_entries
from pipeline_pkg.formats.corpora.rows import Names
from pipeline_pkg.formats.grounding.photographs import image_key

log = logging.getLogger(__name__)

MAX_IMAGES = 1000


def run(captions: Path, columns: Names, share: float, train: Path, dev: Path, test: Path) -> None:
    entries = list(read_entries(captions, columns))
    held: set[bytes] = set()
    if share and not any(entry.split == "dev" for entry in entries):
        images = sorted({_rank(entry) for entry in entries if entry.split != "test"})
        if len(images) < 2:
            raise InputError(
                f"{captions} has too few images to hold one out. Add more, or give --dev-captions."
            )
        held = set(images[: min(max(round(share * len(images)), 1), len(images) - 1, MAX_IMAGES)])
    splits = [
        "dev" if entry.split != "test" and _rank(entry) in held else entry.split or "train"
        for entry in entries
    ]
    for split, path in {"train": train, "dev": dev, "test": test}.items():
        own = (entry.caption for entry, side in zip(entries, splits, strict=True) if side == split)
        CAPTIONS.write(path, ({"image_id": image, "caption": text} for image, text in own))
    counts = Counter(splits)
    log.log(
        logging.WARNING if counts["test"] else logging.INFO,
        "Of the captions in %s, %d train, %d are set aside for dev and %d for test.",
        *(captions, counts["train"], counts["dev"], counts["test"]),
    )


def _rank(entry: Entry) -> bytes:
    """Order images at random, whatever their file's format and order."""
    image, text = entry.caption
    return hashlib.sha256((image_key(image) if image else text.casefold()).encode()).digest()
