"""A folder of photographs: its files, their names and shards, and their pixels."""

import hashlib
import os
import re
import warnings
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from pipeline_pkg.base.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".bmp", ".gif", ".tif", ".tiff"}
MAX_PIXELS = 100_000_000
# Larger than any encoder's input, and small enough that a batch fits in memory
_LONGEST_SIDE = 1024
_COCO_NUMBER = re.compile(r"(?:coco_[a-z]+\d{4}_)?0*(\d+)")


class UnreadableError(Exception):
    """A photograph that has to be skipped. The message says why."""


def image_key(name: str) -> str:
    """Return what an image's names share: 139, 000000000139.JPG and val/139.png all give 139."""
    path = PurePosixPath(name.replace("\\", "/").casefold())
    stem = path.stem if path.suffix in SUFFIXES else path.name
    number = _COCO_NUMBER.fullmatch(stem)
    return number[1] if number else stem


def list_photographs(folder: Path) -> list[str]:
    """Return the paths within a folder and those below it. Hidden files are left out."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Name the one that holds the photographs.")
    found = []
    for parent, folders, files in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith(".")]
        inside = Path(parent).relative_to(folder)
        found += [
            (inside / name).as_posix()
            for name in files
            if not name.startswith(".") and Path(name).suffix.lower() in SUFFIXES
        ]
    if not found:
        raise InputError(f"{folder} has no photographs ({', '.join(sorted(SUFFIXES))}). Check it.")
    return sorted(found)


def shards_of(files: Sequence[str], size: int, prefix: str = "") -> dict[str, list[str]]:
    """Halve the files by the bits of their names' hashes, until no shard has more than `size`.

    A new file therefore changes, or splits, one shard alone.
    """
    if len(files) <= size:
        return {f"s{prefix}": list(files)} if files else {}
    halves: tuple[list[str], list[str]] = ([], [])
    for file in files:
        digest = int.from_bytes(hashlib.sha256(os.fsencode(file)).digest())
        halves[digest >> len(prefix) & 1].append(file)
    return shards_of(halves[0], size, prefix + "0") | shards_of(halves[1], size, prefix + "1")


def load_photograph(path: Path) -> "Image":
    """Return the picture upright and in RGB, with anything transparent laid over white."""
    from PIL import Image, ImageOps

    too_large = UnreadableError(f"it is over the limit of {MAX_PIXELS:,} pixels")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path) as file:
            if file.width * file.height > MAX_PIXELS:
                raise too_large
            file.draft("RGB", (_LONGEST_SIDE // 2, _LONGEST_SIDE // 2))
            image = ImageOps.exif_transpose(file)
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError) as error:
        raise UnreadableError("it is damaged, or not an image") from error
    if image.mode.startswith("I"):
        # Pillow would clip 16-bit greys to white.
        image = image.convert("I").point(lambda value: value / 256)
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    return image.convert("RGB")
