"""The table of scores that ends a run."""

from pathlib import Path

from pipeline_pkg.data.artifacts import SCORES


def summary(scores: Path) -> str:
    table = SCORES.table(scores).to_pandas()
    if table.empty:
        return "No split has gold files, so nothing was scored."
    return table.to_string(index=False, float_format="%.2f", na_rep="-")
