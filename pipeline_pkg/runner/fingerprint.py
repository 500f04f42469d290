"""A fingerprint of a stage's code. Snakemake does not see changes to imported modules."""

import ast
import hashlib
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parents[2]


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


def modules_of(module: str) -> set[str]:
    """Return a module and all that it imports from this package, without importing any of it."""
    seen, pending = set(), [module]
    while pending:
        name = pending.pop()
        if name not in seen and _file(name).is_file():
            seen.add(name)
            pending += _imports(name)
    return seen


def _file(module: str) -> Path:
    path = _ROOT.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@cache
def _imports(module: str) -> list[str]:
    names = []
    for node in ast.walk(ast.parse(_file(module).read_bytes())):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("pipeline_pkg"):
            names += [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Call) and getattr(node.func, "id", "") == "modules_in":
            package = ast.literal_eval(node.args[0])
            names += [f"{package}.{path.stem}" for path in _file(package).parent.glob("[!_]*.py")]
    return names
