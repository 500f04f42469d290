"""A table, and its forms as Markdown, CSV and LaTeX. Text stays text in each."""

import csv
import io
import re
from collections.abc import Sequence
from math import isnan
from typing import NamedTuple

from pipeline_pkg.doc.words import printable


class Spread(NamedTuple):
    mean: float
    sd: float  # NaN for one seed


class Interval(NamedTuple):
    value: float
    low: float
    high: float


class Share(Interval):
    """One that is no change, and so is written without a sign."""


Cell = str | int | float | Spread | Interval | None
_LATEX = {sign: "\\" + sign for sign in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "±": r"$\pm$",
}


class Table(NamedTuple):
    name: str  # of its files
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    decimals: int = 2
    is_folded: bool = False

    def texts(self) -> list[list[str]]:
        return [
            list(map(printable, self.header)),
            *([self._text(cell) for cell in row] for row in self.rows),
        ]

    def is_numeric(self) -> list[bool]:
        return [not any(isinstance(r[i], str) for r in self.rows) for i in range(len(self.header))]

    def filled(self) -> "Table":
        """Drop the columns that are empty in every row."""
        cells = self.texts()[1:]
        kept = [i for i in range(len(self.header)) if not cells or any(row[i] for row in cells)]
        header, rows = [self.header[i] for i in kept], [[r[i] for i in kept] for r in self.rows]
        return self._replace(header=header, rows=rows)

    def plain(self) -> list[str]:
        """Return the lines for a terminal."""
        texts, pads = (
            self.texts(),
            [str.rjust if numeric else str.ljust for numeric in self.is_numeric()],
        )
        widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
        return [
            "  ".join(pad(text or "-", w) for pad, text, w in zip(pads, row, widths, strict=True))
            for row in texts
        ]

    def markdown(self) -> str:
        def plain(text: str) -> str:
            return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", text)

        header, *rows = ([plain(cell) for cell in row] for row in self.texts())
        rule = ["---:" if numeric else "---" for numeric in self.is_numeric()]
        lines = [f"| {' | '.join(row)} |" for row in [header, rule, *rows]]
        return "\n".join([plain(printable(self.caption)), "", *lines, ""])

    def latex(self) -> str:
        signs = str.maketrans(_LATEX)
        header, *rows = (
            " & ".join(c.translate(signs) for c in row) + r" \\" for row in self.texts()
        )
        columns = "".join("r" if numeric else "l" for numeric in self.is_numeric())
        body = [r"\hline", header, r"\hline", *rows, r"\hline"]
        caption = rf"\caption{{{printable(self.caption).translate(signs)}}}"
        tabular = [rf"\begin{{tabular}}{{{columns}}}", *body, r"\end{tabular}"]
        return "\n".join([r"\begin{table}", *tabular, caption, r"\end{table}", ""])

    def csv(self) -> str:
        """Give a spread or an interval a column for each of its numbers."""
        columns = []
        for index, name in enumerate(self.header):
            cells = [row[index] for row in self.rows]
            parts = next((cell._fields for cell in cells if isinstance(cell, tuple)), ("",))
            for part, field in enumerate(parts):
                values = (c[part] if isinstance(c, tuple) else None if part else c for c in cells)
                columns.append([f"{name} {field}" if part else name, *values])
        file = io.StringIO()
        rows = (map(_spreadsheet_cell, row) for row in zip(*columns, strict=True))
        csv.writer(file, lineterminator="\n").writerows(rows)
        return file.getvalue()

    def _text(self, cell: Cell) -> str:
        if isinstance(cell, Spread):
            return " ± ".join(filter(None, map(self._text, cell)))
        if isinstance(cell, Interval):
            style = f".{self.decimals}f" if isinstance(cell, Share) else "+.2f"
            return "{} ({} to {})".format(*(format(value, style) for value in cell))
        if isinstance(cell, float):
            return "" if isnan(cell) else f"{cell:.{self.decimals}f}"
        return f"{cell:,}" if isinstance(cell, int) else printable(" ".join((cell or "").split()))


def _spreadsheet_cell(cell: object) -> object:
    if isinstance(cell, float):
        return "" if isnan(cell) else round(cell, 6)
    # A leading apostrophe keeps a spreadsheet from running text as a formula.
    return printable(re.sub(r"^(?=\s*[=+@-])", "'", cell)) if isinstance(cell, str) else cell
