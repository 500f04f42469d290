"""A folder of treebanks: a folder or a file for each, and perhaps an index of their roles."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pipeline_pkg.base.errors import InputError, unknown
from pipeline_pkg.io.tables import Column, read_table

INDEX = "index.tsv"
SOURCE, TARGET, BENCHMARK = ROLES = ("source", "target", "benchmark")
# The role of a constituency treebank, which is only scored
PHRASES = "phrases"


class Treebank(NamedTuple):
    files: list[Path]
    role: str = SOURCE
    licence: str = "not stated"
    origin: str = "not stated"


def list_treebanks(folder: Path, suffix: str = ".conllu") -> dict[str, Treebank]:
    """List a folder's treebanks. One that no index lists is a source."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Correct --data or treebanks.folder.")
    found = {
        _name(entry.name): Treebank(files)
        for entry in sorted(folder.glob("[!.]*"))
        if (files := list(_files(entry, suffix)))
    }
    credit_columns = Column(["licence", "license"], False), Column(["source"], False)
    rows = (
        read_table(folder / INDEX, ["name", "role", *credit_columns])
        if (folder / INDEX).is_file()
        else []
    )
    for line, (name, role, *credit) in rows:
        if role.lower() not in ROLES:
            problem = f"{role!r} is not a role. Write source, target or benchmark."
            raise InputError.at(folder / INDEX, line, problem)
        # A target that the index failed to match would be trained on.
        if not (matches := [key for key in found if key.lower() == _name(name).lower()]):
            raise InputError.at(folder / INDEX, line, str(unknown("treebank", name, found)))
        for key in matches:
            found[key] = Treebank(
                found[key].files, role.lower(), *(c or "not stated" for c in credit)
            )
    return found


def _name(file: str) -> str:
    return re.sub(r"[^\w-]", "_", file.partition(".")[0])


def _files(entry: Path, suffix: str) -> Iterator[Path]:
    for path in sorted(entry.glob("[!.]*")) if entry.is_dir() else [entry]:
        if path.name.lower().removesuffix(".gz").endswith(suffix):
            yield path
