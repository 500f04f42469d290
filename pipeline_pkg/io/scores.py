"""A table of another system's scores, with a row for each span or arc of a sentence."""

from collections.abc import Iterator
from math import nan
from pathlib import Path
from typing import NamedTuple

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.io.tables import Column, clean_id, read_table

_MOST = 1000
_COLUMNS = [
    Column(["text", "sentence"]),
    Column(["score"]),
    *(Column([name], required=False) for name in ("first", "last", "head", "dependent")),
]


class Score(NamedTuple):
    text: str  # tokens, with spaces between them
    kind: str  # spans or arcs
    places: tuple[int, int]  # first and last, or head and dependent; from 1, with 0 for the root
    score: float


def read_scores(path: Path) -> Iterator[Score]:
    for line, (text, score, *cells) in read_table(path, _COLUMNS):
        kind, pair = ("spans", cells[:2]) if any(cells[:2]) else ("arcs", cells[2:])
        pair = list(map(clean_id, pair))
        if sum(map(bool, cells)) != 2 or not all(c.isdecimal() and len(c) < 9 for c in pair):
            problem = "a row needs whole numbers under first and last, or under head and dependent"
            raise InputError.at(path, line, f"{problem}. Correct it, or name the columns so.")
        (left, right), count = map(int, pair), len(text.split())
        is_valid = 1 <= left <= right if kind == "spans" else right not in (0, left)
        if not is_valid or max(left, right) > count:
            raise InputError.at(
                path,
                line,
                f"{left} and {right} are no {kind[:-1]} of {count} tokens. Count from 1 "
                "between spaces, with 0 for the root as a head.",
            )
        if not abs(value := _number(score)) <= _MOST:
            problem = f"expected a score from -{_MOST} to {_MOST}, and found {score!r}"
            raise InputError.at(path, line, f"{problem}. Correct or remove the row.")
        yield Score(text, kind, (left, right), value)


def _number(text: str) -> float:
    try:
        return float(text.replace(",", ".").replace("\u2212", "-"))
    except ValueError:
        return nan
