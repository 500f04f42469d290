"""The one kind of error that users see without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches

from pipeline_pkg.base.source import MemoryFile, Source

# The exit status after Ctrl-C
INTERRUPTED = 130


class InputError(Exception):
    """A fault in a file, a setting or a command, with its remedy in the message."""

    @classmethod
    def at(cls, path: Source | str, line: int, message: str) -> "InputError":
        if isinstance(path, MemoryFile):
            return cls(f"{path}[{path.index_of(line)}]: {message}")
        name = "standard input" if str(path) == "-" else path
        return cls(f"{name}, line {line}: {message}")


class NotFiniteError(InputError):
    """A model's numbers have overflowed."""


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    known = list(known)
    close = get_close_matches(name, known, n=1)
    hint = f"Did you mean {close[0]}? " if close else ""
    return InputError(f"There is no {kind} {name!r}. {hint}Choose from: {', '.join(known)}.")
