"""Text from a file, which may be gzipped or zipped, or from standard input."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.source import MemoryFile, Source

STANDARD_INPUT = Path("-")
UTF_8 = "utf-8"
MAX_LINE = 10_000_000

# Undecodable bytes are let through the decoder, so that the error can name their line.
_NOT_TEXT = re.compile("[\udc80-\udcff\0]")
# The encodings that a byte-order mark names, by its first two bytes
_MARKED = {b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16", b"\xef\xbb": UTF_8}
# One for each command or job, as `--encoding` holds for all its files
_encoding = UTF_8


def known_encoding(name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except (LookupError, ValueError):
        raise InputError(f"There is no encoding {name!r}. Name one such as cp1252.") from None
    return codecs.lookup(name).name


@contextmanager
def decoding_as(encoding: str) -> Iterator[None]:
    """Say how files without a byte-order mark are to be read."""
    global _encoding
    before, _encoding = _encoding, known_encoding(encoding)
    try:
        yield
    finally:
        _encoding = before


def suffix_of(path: Path) -> str:
    """Return it in lower case, and from under any packing."""
    name = path.name
    if path.suffix.lower() == ".zip":
        with _explained(path), ZipFile(path) as archive:
            name = _member(archive, path)
    return Path(name.lower().removesuffix(".gz")).suffix


@contextmanager
def unpacked(path: Path) -> Iterator[Any]:
    """Open a file for its bytes."""
    with _explained(path), ExitStack() as stack:
        if path.suffix.lower() == ".zip":
            archive = stack.enter_context(ZipFile(path))
            yield stack.enter_context(archive.open(_member(archive, path)))
        else:
            opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
            source = sys.stdin.fileno() if path == STANDARD_INPUT else path
            yield stack.enter_context(opener(source, "rb"))


def read_lines(path: Source, longest: int = MAX_LINE, encoding: str = "") -> Iterator[str]:
    """Yield each line, with any line ending turned into a newline."""
    if isinstance(path, MemoryFile):
        yield from path.lines()
        return
    with unpacked(path) as stream:
        name = _MARKED.get(stream.peek(2)[:2], encoding or _encoding)
        file, number = io.TextIOWrapper(stream, name, "surrogateescape"), 0
        problem = f"this is not {name.upper()} text. Save it as UTF-8"
        problem += "." if encoding else ", or name its encoding, as in --encoding cp1252."
        try:
            for number, line in enumerate(iter(partial(file.readline, longest + 2), ""), 1):
                if _NOT_TEXT.search(line):
                    raise InputError.at(path, number, problem)
                if len(line) > longest + 1:
                    remedy = "Give a sentence or a paragraph a line."
                    raise InputError.at(
                        path, number, f"it has over {longest:,} characters. {remedy}"
                    )
                # Files that were joined end to end have a mark each.
                yield line.removeprefix("\ufeff")
        except UnicodeError as error:
            raise InputError(f"{path}, after line {number}: {problem}") from error


def _member(archive: ZipFile, path: Path) -> str:
    """Return the archive's one file. Of fastText's, which have two, that is the .vec."""
    names = [n for n in archive.namelist() if not re.search(r"/$|^__MACOSX/|(^|/)\.", n)]
    names = [name for name in names if name.lower().endswith(".vec")] or names
    if len(names) != 1:
        raise InputError(f"{path} holds {len(names)} files. Unpack it, and name the one to read.")
    return names[0]


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    # A zip file that is encrypted, or packed in an unknown way, gives a RuntimeError.
    except (gzip.BadGzipFile, BadZipFile, EOFError, zlib.error, RuntimeError) as error:
        kind = "zip" if path.suffix.lower() == ".zip" else "gzip"
        raise InputError(f"{path} is not a whole {kind} file. Copy or pack it again.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
