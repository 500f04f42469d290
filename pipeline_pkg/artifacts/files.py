"""Atomic writes: a file is whole or it is absent."""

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


def write_if_changed(path: Path, text: str) -> None:
    """Write an input of a run, which would start over for a newer file."""
    if not path.is_file() or path.read_bytes() != text.encode():
        with atomic(path) as partial:
            partial.write_bytes(text.encode())


def digest(path: Path) -> str:
    """Return the SHA-256 of a file, or of a folder's files in order."""
    running = hashlib.sha256()
    files = (p for p in path.rglob("[!.]*") if p.is_file() and p.parent.name != "__pycache__")
    for file in sorted(files) if path.is_dir() else [path]:
        with file.open("rb") as stream:
            hashlib.file_digest(stream, lambda: running)
    return running.hexdigest()
