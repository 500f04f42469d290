"""The figures behind the docs' tables, one to a row."""

from collections.abc import Mapping
from pathlib import Path

from pipeline_pkg.store.parquet import FLOAT, INT, TEXT, Artifact

MEASURES = Artifact("measures", 1, system=TEXT, measure=TEXT, value=FLOAT)
PUBLISHED = Artifact(
    "published",
    1,
    **dict.fromkeys(["study", "corpus", "condition", "system", "split"], TEXT),
    seed=INT,
    measure=TEXT,
    value=FLOAT,
    commit=TEXT,
    config=TEXT,
)


def write_measures(path: Path, systems: Mapping[str, Mapping[str, float]]) -> None:
    rows = (
        {"system": system, "measure": measure, "value": value}
        for system, found in systems.items()
        for measure, value in found.items()
    )
    MEASURES.write(path, rows)
