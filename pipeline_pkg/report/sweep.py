"""Scores against the values of a swept setting."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from matplotlib.axes import Axes

from pipeline_pkg.base.settings import NO_TREE
from pipeline_pkg.report.accuracy import measures, results
from pipeline_pkg.report.page import Figure, Part
from pipeline_pkg.report.plots import plot
from pipeline_pkg.report.study import Study
from pipeline_pkg.report.tables import Table

# Values that span a greater ratio get a logarithmic axis.
_LINEAR_RATIO = 30


def sweep(study: Study) -> Iterator[Part]:
    swept = {name: system["sweep"] for name, system in study.systems.items() if system.get("sweep")}
    if swept and study.scores.empty:
        yield "No split has gold files, so the values of the sweep have no scores to plot."
    for split in study.splits if swept else ():
        found = [row for row in results(study, split) if row.name in swept and row.is_default]
        if not found:
            continue
        key, pictures = swept[found[0].name]["key"], []
        for index, title in enumerate(measures(study).values()):
            series = defaultdict(list)
            for row in found:
                if (score := row.scores[index]) is not None:
                    series[swept[row.name]["of"]].append((swept[row.name]["value"], *score))
            if series:
                pictures.append(plot(partial(_paint, series), key, title, width=3.2))
        caption = f"Scores on {split} by {key}: the mean and s.d. over the seeds."
        seen = {swept[row.name]["of"]: row.seen for row in found if row.seen != NO_TREE}
        caption += "".join(f" {name} has seen {data}." for name, data in seen.items())
        yield Figure(caption, pictures)
        header = ["Experiment", key, *measures(study).values()]
        rows = [[swept[r.name]["of"], str(swept[r.name]["value"]), *r.scores] for r in found]
        yield Table(f"sweep_{split}", caption, header, rows)


def _paint(series: Mapping[str, Sequence[tuple[Any, ...]]], axes: Axes) -> None:
    values = [value for points in series.values() for value, *_ in points]
    is_numeric = all(type(value) in (int, float) for value in values)
    for name, points in series.items():
        xs, means, spreads = zip(*(sorted(points) if is_numeric else points), strict=True)
        places = xs if is_numeric else list(map(str, xs))
        axes.errorbar(places, means, spreads, label=name, marker="o", markersize=3, capsize=3)
    if is_numeric:
        if min(values) > 0 and max(values) > _LINEAR_RATIO * min(values):
            axes.set_xscale("log")
            axes.minorticks_off()
        axes.set_xticks(values, [f"{value:g}" for value in values])
