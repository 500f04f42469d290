"""Lines of text, from a file that may be gzipped or from standard input."""

import gzip
import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.source import Held, Source

STANDARD_INPUT = Path("-")

# Undecodable bytes are let through the decoder, so that the error can name their line.
_NOT_TEXT = re.compile("[\udc80-\udcff\0]")


def suffix_of(path: Path) -> str:
    """Return it in lower case, and from under any .gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_lines(path: Source) -> Iterator[str]:
    """Yield each line, with any line ending turned into a newline."""
    if isinstance(path, Held):
        yield from path.lines()
        return
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    source = sys.stdin.fileno() if path == STANDARD_INPUT else path
    try:
        with opener(source, "rt", encoding="utf-8-sig", errors="surrogateescape") as file:
            for number, line in enumerate(file, 1):
                if _NOT_TEXT.search(line):
                    raise InputError.at(path, number, "this is not UTF-8 text. Save it as UTF-8.")
                yield line
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is not a whole gzip file. Copy or compress it again.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def read_yaml(path: Path, literal: bool = False) -> Any:
    """With `literal`, every value is text, so that the words `no` and `on` stay words."""
    import yaml

    try:
        return yaml.load("".join(read_lines(path)), yaml.BaseLoader if literal else yaml.SafeLoader)
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML. Correct it: {error}") from error
