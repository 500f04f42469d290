"""How far the corrections have brought the parser, and how good its glosses are."""

from collections.abc import Iterator

from pipeline_pkg.report.page import Figure, Part
from pipeline_pkg.report.plots import lines, plot
from pipeline_pkg.report.study import Study
from pipeline_pkg.report.tables import Cell, Interval, Share, Table
from pipeline_pkg.store.morphology import GLOSS_SCORES
from pipeline_pkg.store.parquet import Row
from pipeline_pkg.store.results import ESTIMATE


def estimates(study: Study) -> Iterator[str]:
    if rows := rounds(study):
        now = rows[-1]
        yield (
            f"By cross-validation on your {now['trees']:,} trees, the parser now gets "
            f"{now['las']:.0f} ± {now['margin']:.0f}% of the other sentences' heads and relations "
            f"right (LAS), and {now['upos']:.0f}% of their tags. "
            f"The last round's {now['added']:,} examples added "
            f"{now['gain']:+.1f} ± {now['gain_margin']:.1f} LAS."
        )
    elif "estimate" in study.files:
        yield "There are too few whole trees to say how good the parser is now. Correct some more."
    path = study.files.get("gloss_scores")
    for row in GLOSS_SCORES.rows(path) if path else ():
        drafted, commonest = (row[name] / row["words"] for name in ("drafted", "commonest"))
        yield (
            f"Held out, {drafted:.0%} of your {row['words']:,} glosses are drafted exactly. Each "
            f"word's commonest gloss gets {commonest:.0%}."
        )


def progress(study: Study) -> Iterator[Part]:
    yield from estimates(study)
    if not (rows := rounds(study)):
        return
    trees = [row["trees"] for row in rows]
    series = {name.upper(): (trees, [row[name] for row in rows]) for name in ("upos", "uas", "las")}
    yield Figure(
        "Each round's estimate for the sentences that it left uncorrected, from the trees that it "
        "had. The first point is from today's trees.",
        [plot(lines(series, "o"), "Whole trees", "Right (%)")],
    )
    table: list[list[Cell]] = [
        [
            *(row[name] for name in ("trees", "words", "upos", "uas")),
            _around(Share, row["las"], row["margin"]),
            _around(Interval, row["gain"], row["gain_margin"]),
        ]
        for row in rows
    ]
    yield Table(
        "rounds",
        "The rounds, with 95% intervals. A gain compares the same held-out trees, parsed with that "
        "round's examples and without. Words are as your trees divide them.",
        ["Trees", "Words held out", "UPOS", "UAS", "LAS", "Gain in LAS"],
        table,
        1,
    )


def rounds(study: Study) -> list[Row]:
    return list(ESTIMATE.rows(study.files["estimate"])) if "estimate" in study.files else []


def _around(kind: type[Interval], value: float | None, margin: float) -> Interval | None:
    return None if value is None else kind(value, value - margin, value + margin)
