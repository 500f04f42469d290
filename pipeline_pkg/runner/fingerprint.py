"""A fingerprint of a stage's code. Snakemake does not see changes to imported modules."""

import hashlib
import re
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parents[2]
# The formatter writes imports in one way, and parsing every module would cost each run a second.
_IMPORT = re.compile(r"^ *from (pipeline_pkg\S*) import (\([^)]*|.*)", re.MULTILINE)
_PLUGINS = re.compile(r'modules_in\("(.+?)"\)')


@cache
def fingerprint(module: str) -> str:
    files = list(map(_file, sorted(modules_of(module))))
    # A module may read a table that stands beside it.
    files += [
        t
        for file in files
        for t in sorted(file.parent.glob("*.tsv"))
        if f'"{t.name}"'.encode() in file.read_bytes()
    ]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


@cache
def modules_of(module: str) -> frozenset[str]:
    """Return a module and all that it imports from this package, without importing any of it."""
    seen, pending = set(), [module] * _is_module(module)
    while pending:
        name = pending.pop()
        if name not in seen:
            seen.add(name)
            pending += _imports(name)
    return frozenset(seen)


def _file(module: str) -> Path:
    path = _ROOT.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@cache
def _imports(module: str) -> list[str]:
    source, names = _file(module).read_text("utf-8"), []
    for package, imported in _IMPORT.findall(source):
        names += [package, *(f"{package}.{name}" for name in re.findall(r"\w+", imported))]
    for package in _PLUGINS.findall(source):
        names += [f"{package}.{path.stem}" for path in _file(package).parent.glob("[!_]*.py")]
    return list(filter(_is_module, names))


@cache
def _is_module(name: str) -> bool:
    return _file(name).is_file()
