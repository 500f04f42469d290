"""Two systems' parses of the same sentences, set against each other."""

from collections.abc import Sequence
from typing import Any

from pipeline_pkg.evaluate.bootstrap import RESAMPLES, by_unit, differences
from pipeline_pkg.evaluate.breakdown import length_group
from pipeline_pkg.evaluate.predictions import Judged

# A table of the result, the measure, and the label or the lengths
_Key = tuple[str, str, str]
_BY_LENGTH = ("corpus_f1", "das", "las")


def contrast(first: Sequence[Judged], second: Sequence[Judged]) -> dict[str, Any]:
    """Return what `groundgram compare --json` prints. A difference is the first less the second."""
    counted = [list(map(_counts, system)) for system in (first, second)]
    ours, theirs = (dict.fromkeys(key for each in counts for key in each) for counts in counted)
    keys = [key for key in ours if key in theirs]
    tallies = [by_unit(counts, range(len(first)), keys) for counts in counted]
    sums, sentences = [t.sum(0).tolist() for t in tallies], (tallies[0][..., 1] > 0).sum(0).tolist()
    rows = zip(keys, *sums, sentences, differences(*(t[None] for t in tallies)), strict=True)
    result: dict[str, Any] = {"sentences": len(first), "resamples": RESAMPLES}
    result |= {table: {} for table in ("measures", "by_label", "by_length")}
    for (table, measure, group), a, b, having, found in sorted(rows, key=_order):
        points = {"a": _share(*a), "b": _share(*b)} | found._asdict()
        row = {name: round(value, 4 if name == "p" else 2) for name, value in points.items()}
        if table == "measures":
            result[table][measure] = row
        else:
            count = int(a[1]) if table == "by_label" else having
            result[table].setdefault(measure, {})[group] = {"count": count} | row
    return result


def _counts(sentence: Judged) -> dict[_Key, tuple[float, float]]:
    counts = {("measures", name, ""): count for name, count in sentence.tally.items()}
    for name in filter(sentence.tally.__contains__, _BY_LENGTH):
        counts["by_length", name, length_group(sentence.gold)] = sentence.tally[name]
    for measure, label, is_right in sentence.hits:
        right, total = counts.get(("by_label", measure, label), (0, 0))
        counts["by_label", measure, label] = right + is_right, total + 1
    return counts


def _order(row: Any) -> tuple[float, str]:
    """Labels go from the commonest, and lengths from the shortest."""
    (table, _, group), (_, total), *_ = row
    return (-total if table == "by_label" else int(group.partition("-")[0] or 0)), group


def _share(right: float, total: float) -> float:
    return 100 * right / total if total else 100.0
