"""Atomic writes, so that a file is whole or absent, and digests of what files hold."""

import gzip
import hashlib
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a path at which to make a file or a folder, and move it to `path` on success."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield partial
        if partial.is_dir() and path.is_dir():
            shutil.rmtree(path)
        partial.replace(path)
    finally:
        if partial.is_dir():
            shutil.rmtree(partial)
        partial.unlink(missing_ok=True)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    """Write lines of UTF-8, gzipped if the name says so."""
    data = "".join(f"{line}\n" for line in lines).encode()
    with atomic(path) as partial:
        partial.write_bytes(gzip.compress(data, mtime=0) if path.suffix == ".gz" else data)


def files_in(path: Path) -> list[Path]:
    """Return a folder's files at any depth, or a file itself. Hidden ones are the system's."""
    found = sorted(path.rglob("[!.]*")) if path.is_dir() else [path]
    return [file for file in found if file.is_file() and file.parent.name != "__pycache__"]


def digest(path: Path) -> str:
    """Return the SHA-256 of a file, or of a folder's files in order."""
    running = hashlib.sha256()
    for file in files_in(path):
        with file.open("rb") as stream:
            hashlib.file_digest(stream, lambda: running)
    return running.hexdigest()


def digest_of(value: object) -> str:
    """Return the SHA-256 of strings and numbers, in any lists and dictionaries."""
    return hashlib.sha256(ascii(value).encode()).hexdigest()
