"""The stage that joins a study's figures, with what it takes to make them again."""

import json
import logging
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from pipeline_pkg import __version__
from pipeline_pkg.config.bundle import WORKFLOW_ROOT
from pipeline_pkg.config.inputs import FOLDER
from pipeline_pkg.config.loading import replacing
from pipeline_pkg.store.parquet import Row
from pipeline_pkg.store.published import PUBLISHED
from pipeline_pkg.studies.runs import Run

log = logging.getLogger(__name__)

UNCOMMITTED = " with changes"
_CODE = ["pipeline_pkg", "workflow", "config.yaml", "Snakefile"]
# The columns that say what a row is of, in the files that have one for each measure
_LABELS = {"experiment", "seed", "split", "decoder", "priors", "protocol", "supervised"}
_LABELS |= {"corpus", "condition"}


@cache
def commit() -> str:
    """Return the last that changed the code or, outside a checkout, the version."""
    if not (WORKFLOW_ROOT / ".git").exists():
        return __version__
    last, changed = (
        subprocess.check_output(["git", *words, "--", *_CODE], cwd=WORKFLOW_ROOT, text=True).strip()
        for words in (["log", "-1", "--format=%h"], ["status", "--porcelain"])
    )
    return last + UNCOMMITTED * bool(changed)


def described(run: Run, data: Path) -> dict[str, str]:
    """Return what each of its rows says of it, with no path of this machine."""
    scorer = run.scorer and {"scorer": run.scorer.stage, **run.scorer.settings}
    config = replacing((run.config or {}) | (scorer or {}), str(data), FOLDER)
    return {"corpus": run.corpus, "condition": run.condition, "config": json.dumps(config)}


def gather(
    study: str, commit: str, runs: list[dict[str, str]], figures: list[Path], results: Path
) -> None:
    rows = [
        {"study": study, "commit": commit} | run | row
        for run, path in zip(runs, figures, strict=True)
        for found in pq.read_table(path).to_pylist()
        for row in _measures(found)
    ]
    PUBLISHED.write(results, rows)
    log.info("%d figures of %d runs", len(rows), len(runs))


def _measures(row: dict[str, Any]) -> Iterator[Row]:
    if "measure" in row:
        yield row
    elif "metric" in row:
        yield {"system": row["condition"], "measure": row["metric"], "value": row["value"]}
    else:
        name = row.get("experiment", "transfer") + ", priors off" * (row.get("priors") is False)
        labels = {"system": name, "seed": row.get("seed"), "split": row.get("split")}
        for measure, value in row.items():
            if measure not in _LABELS and value is not None:
                yield labels | {"measure": measure, "value": value}
