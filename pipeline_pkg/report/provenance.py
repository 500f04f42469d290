"""What a reader needs to rebuild the results: settings, data, versions and time."""

import platform
import re
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import yaml

from pipeline_pkg import __version__
from pipeline_pkg.base.files import digest
from pipeline_pkg.report.page import Listing, Part
from pipeline_pkg.report.tables import Cell, Table

_LIBRARIES = {
    "snakemake",
    "torch",
    "numba",
    "numpy",
    "pyarrow",
    "spacy",
    "fasttext",
    "transformers",
}
_FINISHED = re.compile(
    r"^\S+ \S+ INFO Finished in (\S+) s, with (\S+) s of CPU time and (\d+) MB", re.M
)


def provenance(settings: Mapping[str, Any], data: Sequence[Path], logs: Path) -> Iterator[Part]:
    if data:
        rows = [(path.name, path.stat().st_size, digest(path)) for path in data]
        yield Table("data", "Input files.", ["File", "Bytes", "SHA-256"], rows)
    versions = {"groundgram": __version__, "python": platform.python_version()}
    versions |= {d.name: d.version for d in distributions() if (d.name or "").lower() in _LIBRARIES}
    caption = "Versions, in the environment that wrote this report."
    yield Table("versions", caption, ["Package", "Version"], sorted(versions.items()))
    header = ["Rule", "Jobs", "Seconds", "CPU seconds", "Peak MB"]
    caption = "Time for each stage, summed over the latest run of each job that has a log."
    yield Table("times", caption, header, list(_times(logs)), 1)
    yield Listing("Settings.", yaml.safe_dump(dict(settings), sort_keys=False, allow_unicode=True))


def _times(logs: Path) -> Iterator[list[Cell]]:
    for entry in sorted(logs.glob("*")):
        files = entry.rglob("*.log") if entry.is_dir() else [entry]
        jobs = [
            job for file in files for job in _FINISHED.findall(file.read_text("utf-8", "replace"))
        ]
        if jobs:
            wall, cpu, memory = (list(map(float, column)) for column in zip(*jobs, strict=True))
            yield [entry.stem, len(jobs), sum(wall), sum(cpu), int(max(memory))]
