"""What ends a run: its scores, or the causes of its failure."""

import re
from collections.abc import Mapping
from math import nan
from pathlib import Path

from pipeline_pkg.artifacts.results import SCORES
from pipeline_pkg.core.settings import NO_TREE
from pipeline_pkg.evaluation.protocols import Protocol

_LOGGED_ERROR = re.compile(r"^\S+ \S+ ERROR (.*)", re.MULTILINE)


def score_table(scores: Path, protocol: Protocol, seen: Mapping[str, str]) -> str:
    table = SCORES.table(scores).to_pandas().drop(columns="protocol").dropna(axis=1, how="all")
    if table.empty:
        return "No split has gold files, so nothing was scored."
    table["seed"] = table["seed"].map("{:.0f}".format, na_action="ignore")
    if set(seen.values()) != {NO_TREE}:
        table["has seen"] = [seen.get(name, NO_TREE) for name in table.experiment]
        table = table.sort_values("has seen", kind="stable")
    text = table.fillna(nan).to_string(index=False, float_format="%.2f", na_rep="-")
    return f"{text}\n{protocol.describe()}"


def failures(logs: Path, since: float) -> str:
    """Return each distinct error that a stage has logged since a time, with its log."""
    found = {
        message: log.absolute()
        for log in logs.rglob("*.log")
        if log.stat().st_mtime >= since
        for message in _LOGGED_ERROR.findall(log.read_text(encoding="utf-8"))
    }
    return "\n".join(
        f"\ngroundgram: error: {text}\n  (log: {log})\n" for text, log in found.items()
    )
