"""What ends a run: its scores, or the causes of its failure."""

import re
from pathlib import Path

from pipeline_pkg.artifacts.results import SCORES

_LOGGED_ERROR = re.compile(r"^\S+ \S+ ERROR (.*)", re.MULTILINE)


def score_table(scores: Path) -> str:
    table = SCORES.table(scores).to_pandas()
    if table.empty:
        return "No split has gold files, so nothing was scored."
    return table.to_string(index=False, float_format="%.2f", na_rep="-")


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
