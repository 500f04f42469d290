"""What ends a run: its results, or the causes of its failure."""

import re
from contextlib import suppress
from pathlib import Path

from pipeline_pkg.base.files import digest
from pipeline_pkg.config.plan import Plan
from pipeline_pkg.runner.records import RECORDS
from pipeline_pkg.store.migrations import EARLIER

_LOGGED = re.compile(r"^\d{4}-\S+ \S+ ([A-Z]+) (.*)\n", re.MULTILINE)


def closing(plan: Plan, out: Path) -> str:
    """Return the report's summary, and where the results are."""
    summary, out = out / "report/summary.txt", out.absolute()
    if not summary.is_file():
        return ""
    models = [
        out / "models" / name / str(seed)
        for name in plan.with_models()
        for seed in plan.config.seeds
    ]
    lines = [f"The model is {model}" for model in models[:1]]
    if len(models) > 1:
        lines = [f"The first of {len(models)} models is {models[0]}"]
    lines += [f"The parsed text is {out / 'corpus.conllu'}"] * bool(plan.text and models)
    for record in sorted(out.glob(f"{RECORDS}/review*.sha256")) * plan.is_labelled:
        if record.read_text().strip() == digest(out / "artifacts/review.conllu"):
            lines += [f"The sentences to correct next are in {out / record.stem}"]
            break
    lines += [f"The lexicon is {out / 'lexicon.mg'}"] * plan.config.minimalist.from_text
    lines += [f"The parser's networks are in {out / 'cues'}"] * bool(plan.sources)
    lines += [f"What was set aside, and not deleted, is in {out / EARLIER}"] * (
        out / EARLIER
    ).exists()
    lines += [f"The report is {out / 'report/index.html'}"]
    return summary.read_text(encoding="utf-8") + "".join(f"{line}\n" for line in lines)


def logged(log: Path, since: float) -> list[tuple[str, str]]:
    """Return the levels and messages of a job's log, unless it is from an earlier run."""
    with suppress(OSError):
        if log.stat().st_mtime >= since:
            return _LOGGED.findall(log.read_text(encoding="utf-8", errors="replace"))
    return []


def failures(logs: Path, since: float) -> str:
    """Return each distinct error that a stage has logged since a time, with its log."""
    found = {
        message: log.absolute()
        for log in logs.rglob("*.log")
        for level, message in logged(log, since)
        if level == "ERROR"
    }
    return "\n".join(f"groundgram: error: {text}\n  (log: {log})" for text, log in found.items())
