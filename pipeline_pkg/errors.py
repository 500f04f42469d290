"""The one kind of error that users see without a traceback."""

from pathlib import Path


class InputError(Exception):
    """A fault in a file, a setting or a command, with its remedy in the message."""

    @classmethod
    def at(cls, path: Path | str, line: int, message: str) -> "InputError":
        name = "standard input" if str(path) == "-" else path
        return cls(f"{name}, line {line}: {message}")
