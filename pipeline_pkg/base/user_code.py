"""Priors and models from the user's own Python files, by names such as `mine:short`.

A stored model holds only such names. A file runs only if the user has named it, within `allowing`.
"""

import symtable
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from pipeline_pkg.base.errors import InputError, unknown
from pipeline_pkg.base.files import digest

_FILES: ContextVar[tuple[Path, ...]] = ContextVar("user_code", default=())


def is_users(name: str) -> bool:
    return ":" in name


@contextmanager
def allowing(files: Iterable[Path]) -> Iterator[None]:
    token = _FILES.set((*files, *_FILES.get()))
    try:
        yield
    finally:
        _FILES.reset(token)


def file_of(name: str) -> Path:
    """Return the file that defines a name, without running it."""
    stem, _, wanted = name.partition(":")
    files = {path.resolve(): path for path in _FILES.get() if path.stem == stem}
    if not files:
        raise InputError(
            f"{name} is defined in a file {stem}.py, which runs only if you name it. If you trust "
            f"it, give --code {stem}.py, or in Python the argument `code`."
        )
    path, *others = files.values()
    if others:
        raise InputError(f"{path} and {others[0]} have the same name. Rename one.")
    if not path.is_file():
        raise InputError(f"{path} is not a file. Correct --code.")
    try:
        table = symtable.symtable(path.read_bytes(), str(path), "exec")  # type: ignore[arg-type]
    except SyntaxError as error:
        raise InputError.at(path, error.lineno or 1, f"{error.msg}. Correct the code.") from None
    defined = [symbol.get_name() for symbol in table.get_symbols() if symbol.is_local()]
    if wanted not in defined:
        raise unknown(f"definition, in {path},", wanted, defined)
    return path


def defined_as(name: str) -> Any:
    path = file_of(name).resolve()
    return getattr(_module(path, digest(path)), name.partition(":")[2])


def digests_of(names: Iterable[str]) -> dict[str, str]:
    """Return those of the files behind any of the names that are a user's."""
    return {path.name: digest(path) for path in map(file_of, filter(is_users, names))}


@contextmanager
def blaming(files: Iterable[Path]) -> Iterator[None]:
    """Report an error that passed through one of the files by its last line there."""
    paths = {str(path.resolve()) for path in files}
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        frames = [at for at in traceback.extract_tb(error.__traceback__) if at.filename in paths]
        if not frames:
            raise
        message = f"{type(error).__name__}: {str(error).rstrip('.')}. Correct the code."
        raise InputError.at(frames[-1].filename, frames[-1].lineno or 1, message) from error


@cache
def _module(path: Path, content: str) -> ModuleType:
    """Run a file under a name that hides no installed module. Cached bytecode could be stale."""
    module = ModuleType(f"groundgram_user_{path.stem}_{content[:8]}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    with blaming([path]):
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module
