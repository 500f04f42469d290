"""Plots as inline SVG."""

import io
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from pipeline_pkg.doc.words import printable

_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "groundgram",
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def plot(paint: Callable[[Axes], object], x: str, y: str, title: str = "", width: float = 6) -> str:
    # Glyphs that matplotlib's font lacks are no loss: the browser draws the text.
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings(action="ignore"):
        figure = Figure(figsize=(width, 2.8))
        axes = figure.add_subplot(xlabel=x, ylabel=y, title=title)
        paint(axes)
        if len(axes.get_legend_handles_labels()[0]) > 1:
            axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
        for text in figure.findobj(Text):
            text.set(text="\n".join(map(printable, text.get_text().split("\n"))))
        file = io.StringIO()
        metadata = dict.fromkeys(["Date", "Creator", "Format", "Type"])
        figure.savefig(file, format="svg", bbox_inches="tight", metadata=metadata)
    svg = file.getvalue()
    # Groups are numbered alike in every plot, and a page's ids must differ.
    return re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :])


def bars(groups: Sequence[str], series: Mapping[str, Sequence[float]]) -> Callable[[Axes], None]:
    def paint(axes: Axes) -> None:
        width, places = 0.8 / len(series), np.arange(len(groups))
        for index, (name, values) in enumerate(series.items()):
            axes.bar(places + width * (index + 0.5) - 0.4, values, width, label=name)
        axes.set_xticks(places, groups)

    return paint


def lines(
    series: Mapping[str, tuple[Sequence[float], Sequence[float]]], marker: str = "", log: str = ""
) -> Callable[[Axes], None]:
    """Return a painter of lines. `log` names the axes with a logarithmic scale."""

    def paint(axes: Axes) -> None:
        for name, (xs, ys) in series.items():
            axes.plot(xs, ys, label=name, marker=marker, markersize=3, linewidth=1.2)
        for name in log:
            axes.set(**{f"{name}scale": "log"})
            getattr(axes, f"{name}axis").set(major_formatter="{x:g}", minor_formatter="")

    return paint
