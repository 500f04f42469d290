"""Fetch the paper's pinned files, and lay them out as the `mscoco` preset reads them."""

import hashlib
import logging
import shutil
from collections.abc import Iterable
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.files import atomic, write_lines
from pipeline_pkg.io.text import read_lines

log = logging.getLogger(__name__)


def download(kind: str, url: str, pins: list[dict[str, str]], cache: Path, target: Path) -> None:
    """Build one input file from its upstream files, which are kept in `cache`."""
    sources = [fetch(url, cache, **pin) for pin in pins]
    if kind in ("captions", "frames"):
        write_lines(target, _joined(kind, *sources))
    elif kind == "ratings":
        write_lines(target, _with_header(sources[0]))
    else:
        with atomic(target) as partial:
            shutil.copyfile(sources[0], partial)


def fetch(url: str, cache: Path, commit: str, path: str, blob: str) -> Path:
    kept, address = cache / blob, f"{url.rstrip('/')}/{commit}/{path}"
    if kept.is_file() and blob_id(kept) == blob:
        return kept
    log.info("Downloading %s", address)
    with atomic(kept) as partial:
        try:
            with urlopen(address, timeout=60) as response, partial.open("wb") as file:
                shutil.copyfileobj(response, file)
        except (OSError, HTTPException) as error:
            raise InputError(
                f"Cannot download {address}: {error}. Check the connection, or give a folder "
                "with --data."
            ) from error
        if (found := blob_id(partial)) != blob:
            raise InputError(
                f"{address} has the git blob id {found}, not the pinned {blob}, and was discarded. "
                "Try again, or give a folder with --data."
            )
    return kept


def blob_id(path: Path) -> str:
    header = b"blob %d\0" % path.stat().st_size
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha1(header)).hexdigest()


def _joined(kind: str, ids: Path, values: Path) -> list[str]:
    """Join parallel files, which have a line for each caption, into a table."""
    images = [line.strip() for line in read_lines(ids)]
    texts = [" ".join(line.split()) for line in read_lines(values)]
    if len(images) != len(texts):
        raise InputError(
            f"The download has {len(images)} image ids, but {len(texts)} lines of {kind}. "
            "Check the pins under `download` in the config."
        )
    rows: Iterable[tuple[str, str]] = zip(images, texts, strict=True)
    if kind == "frames":
        rows = {image: frame for image, frame in rows if frame}.items()
    return [f"image_id\t{kind.removesuffix('s')}", *(f"{image}\t{text}" for image, text in rows)]


def _with_header(norms: Path) -> list[str]:
    """The authors' copy is edited, so allow for one without the published header."""
    lines = [line.rstrip("\n") for line in read_lines(norms)]
    if "Conc.M" in lines[0]:
        return lines
    rows = [line.split("\t") for line in lines if line.strip()]
    return ["Word\tConc.M", *(f"{row[0]}\t{row[:3][-1]}" for row in rows)]
