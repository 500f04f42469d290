"""How far to trust the posteriors."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from pipeline_pkg.report.accuracy import RUN
from pipeline_pkg.report.page import Figure, Part
from pipeline_pkg.report.plots import lines, plot
from pipeline_pkg.report.study import Study
from pipeline_pkg.report.tables import Cell, Table

_NOTES = {
    "heads": "",
    "phrases": " Where the gold is not binary, some phrases are sure to be wrong.",
}


def calibration(study: Study) -> Iterator[Part]:
    if study.is_text and study.scores.empty:
        yield (
            "There is no gold to hold the posteriors against. Keep some corrected sentences out of "
            "--examples, and give them as --dev-deps."
        )
    for split, choices in product(study.splits, _NOTES):
        table = study.frame(f"comparison/{split}")
        binned = table[table.measure.isin([f"{choices}_stated", f"{choices}_right"])]
        runs = {
            run: rows.pivot(index=["group", "count"], columns="measure", values="value")
            .rename(columns=lambda name: name.partition("_")[2])
            .reset_index()
            .sort_values("stated")
            for run, rows in binned.groupby(RUN, sort=False)
        }
        if runs:
            yield from _parts(study, split, choices, runs)


def _parts(
    study: Study, split: str, choices: str, runs: Mapping[Any, pd.DataFrame]
) -> Iterator[Part]:
    def paint(axes: Axes) -> None:
        axes.plot([0, 100], [0, 100], ":", color="grey", label="calibrated")
        series = {
            study.label(*run, with_seen=False): (list(bins.stated), list(bins.right))
            for run, bins in runs.items()
        }
        lines(series, "o")(axes)

    caption = (
        f"Calibration of the chosen {choices} on {split}, over all seeds and sentences of any "
        f"length. Under the dotted line, a model is surer than it should be.{_NOTES[choices]}"
    )
    yield Figure(caption, [plot(paint, "Posterior (%)", "Right (%)", width=4)])
    overall: list[list[Cell]] = []
    detail: list[list[Cell]] = []
    for run, bins in runs.items():
        label, share = study.label(*run), bins["count"] / bins["count"].sum()
        parts = bins.stated, bins.right, (bins.stated - bins.right).abs()
        overall.append([label, *(float(part @ share) for part in parts)])
        detail += [
            [label, *row] for row in bins[["group", "count", "stated", "right"]].to_numpy().tolist()
        ]
    columns = ["Mean posterior (%)", "Right (%)"]
    caption = f"The chosen {choices} on {split}. The error is the mean gap from the dotted line."
    header = ["Experiment", *columns, "Calibration error"]
    yield Table(f"calibration_{choices}_{split}", caption, header, overall, 1)
    header = ["Experiment", "Posterior", choices.capitalize(), *columns]
    yield Table(f"calibration_{choices}_bins_{split}", "The same, by bin.", header, detail, 1, True)
