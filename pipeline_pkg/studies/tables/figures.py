"""Some studies' figures, to select from and to write as cells."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean, stdev

from pipeline_pkg.store.parquet import Row

# The first row is the header. A row of one cell is a heading for those below it.
Cells = Iterable[Sequence[str]]


class Figures:
    def __init__(self, rows: Iterable[Row]) -> None:
        self.rows = list(rows)

    def where(self, **labels: object) -> "Figures":
        return Figures(row for row in self.rows if labels.items() <= row.items())

    def each(self, label: str) -> dict[str, "Figures"]:
        """Divide them by a label, in the order in which its values come."""
        found = defaultdict(list)
        for row in self.rows:
            found[row[label]].append(row)
        return {value: Figures(rows) for value, rows in found.items()}

    def values(self, measure: str) -> list[float]:
        """Return each seed's mean."""
        seeds = self.where(measure=measure).each("seed").values()
        return [fmean(row["value"] for row in seed.rows) for seed in seeds]

    def cell(self, measure: str, decimals: int = 1) -> str:
        """Write the mean, and with several seeds their standard deviation."""
        values = self.values(measure)
        numbers = [fmean(values), stdev(values)] if len(values) > 1 else values
        return " ± ".join(f"{number:,.{decimals}f}" for number in numbers)

    def cells(self, measures: str, decimals: int = 1) -> list[str]:
        return [self.cell(measure, decimals) for measure in measures.split()]

    def total(self, measure: str) -> str:
        rows = self.where(measure=measure).rows
        return f"{sum(row['value'] for row in rows):,.0f}" if rows else ""

    def by_corpus(self, measure: str) -> list[str]:
        """Write each corpus's cell, and then the mean."""
        return [part.cell(measure) for part in [*self.each("corpus").values(), self]]


def beside(cell: str, printed: float | None) -> str:
    """Add a paper's figure, in brackets."""
    return f"{cell} ({printed:g})" if cell and printed is not None else cell


def markdown(cells: Cells) -> list[str]:
    header, *rows = cells
    rows = [[f"**{row[0]}**"] + [""] * (len(header) - 1) if len(row) == 1 else row for row in rows]
    first, *others = ("|".join(f" {cell} " if cell else " " for cell in r) for r in [header, *rows])
    return [f"|{first}|", "|---" * len(header) + "|", *(f"|{line}|" for line in others)]
