"""Tables with a header, as people and spreadsheets save them."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import eq
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.io.text import read_lines

Records = Iterator[tuple[int, list[str]]]

HEADER_WITHIN = 30
# Usual names for the column of an image's file, and for that of its id
FILE_NAMES = ("file_name", "file", "image_name", "image_file", "image_path", "image", "photo")
IMAGE_NAMES = ("image_id", *FILE_NAMES, "img_id", "img", "id")
_SEPARATORS = "\t;,|"
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_TABBED_CELL = re.compile(rf"({_QUOTED.pattern}|[^\t]*)\t")
# The start and the end of a quoted cell with a line break, and the most lines that one can have
_OPENED = re.compile(r'(?:^|[\t;,|]) *"((?:[^"]|"")*+)$')
_CLOSED = re.compile(r'((?:[^"]|"")*+)" *(?:[\t;,|]|$)')
_CELL_LINES = 20
_NOT_CSV = 'the row is not valid CSV. Close the quoted cell, and write a quote inside it as "".'


class Column(NamedTuple):
    """A column, by the names that it may have."""

    names: Sequence[str]  # the first that the header has is taken
    required: bool = True

    def find(self, header: Sequence[str]) -> int | None:
        keys = [_key(cell) for cell in header]
        return next((keys.index(_key(name)) for name in self.names if _key(name) in keys), None)


class _Broken(list[str]):
    """A line that is not valid CSV, as one cell."""


class NoHeaderError(InputError):
    pass


def read_table(path: Path, columns: Sequence[str | Column]) -> Records:
    """Yield the line number and the named cells of each row that is not empty.

    An optional column that the table lacks gives empty cells.
    """
    wanted = [Column([column]) if isinstance(column, str) else column for column in columns]
    header, rows = open_table(path, wanted)
    positions = [column.find(header) for column in wanted]
    for line, cells, problem in rows:
        if problem:
            raise InputError.at(path, line, problem)
        yield line, ["" if at is None else cells[at] for at in positions]


def open_table(
    path: Path, columns: Sequence[Column]
) -> tuple[list[str], Iterator[tuple[int, list[str], str]]]:
    """Return the header, and each row with its line and any reason why it cannot be read."""
    line, header, records = find_header(path, columns)
    keys, positions = [_key(cell) for cell in header], [column.find(header) for column in columns]
    if any(keys.count(keys[position]) > 1 for position in positions if position is not None):
        raise InputError.at(path, line, "a column name occurs twice. Rename one of them.")

    def rows() -> Iterator[tuple[int, list[str], str]]:
        for line, found in records:
            cells, problem = [cell.strip() for cell in found], _NOT_CSV * isinstance(found, _Broken)
            if any(cells[len(header) :]):
                problem = (
                    f"the row has {len(cells)} cells, but the header has {len(header)}. "
                    "Remove the stray separator or, in a CSV file, put its cell in double quotes."
                )
            cells += [""] * (len(header) - len(cells))
            # Files joined end to end repeat their header.
            if any(cells) and not all(map(eq, map(_key, cells), keys)):
                yield line, cells[: len(header)], problem

    return [cell.strip() for cell in header], rows()


def find_header(path: Path, columns: Sequence[Column]) -> tuple[int, list[str], Records]:
    """Return the first line that names the most columns, its cells, and the rows under it."""

    def fit(cells: Sequence[str]) -> int:
        found = [column.find(cells) is not None for column in columns]
        return sum(found) * all(f or not c.required for f, c in zip(found, columns, strict=True))

    records = _best_reading(path, fit)
    if records is None:
        names = " and ".join(column.names[0] for column in columns if column.required)
        raise NoHeaderError(
            f"{path} has no header with the columns {names} in its first {HEADER_WITHIN} lines. "
            "Add one, with the rows under it."
        )
    return *next(records), records


def read_pairs(path: Path, is_value: Callable[[str], bool]) -> Records:
    """Yield the rows of a two-column table from the first with a value, whatever its header."""
    records = _best_reading(path, lambda cells: len(cells) == 2 and is_value(cells[1]))
    rows = ((line, [cell.strip() for cell in cells]) for line, cells in records or ())
    return ((line, cells) for line, cells in rows if any(cells))


def _best_reading(path: Path, fit: Callable[[Sequence[str]], int]) -> Records | None:
    """Return the records from the early line that fits best, split as it fits best."""
    if path.suffix.lower() == ".xlsx":
        records = _workbook_records(path)
        rows = list(islice(records, HEADER_WITHIN))
        fits = [fit(cells) for _, cells in rows]
        return chain(rows[fits.index(max(fits)) :], records) if any(fits) else None
    lines = read_lines(path)
    top = list(islice(lines, HEADER_WITHIN))
    choices = {
        (skipped, separator): fit(line.split(separator))
        for skipped, line in enumerate(top)
        for separator in _SEPARATORS
    }
    if not any(choices.values()):
        return None
    skipped, separator = max(choices, key=choices.__getitem__)
    return _split(path, chain(top[skipped:], lines), separator, skipped)


def clean_id(cell: str) -> str:
    """Undo what pandas does to a column of whole numbers with gaps: 12.0 is 12."""
    return cell.removesuffix(".0") if cell.removesuffix(".0").isdecimal() else cell


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _split(path: Path, lines: Iterable[str], separator: str, skipped: int) -> Records:
    if separator == "\t":
        width = 0
        for number, line in rejoined(lines, lambda text: "\t" in text):
            cells = [unquote(cell) for cell in line.split("\t")]
            # A quote may be a word's own, so it holds tabs only in a row that has too many.
            if len(cells) > (width := width or len(cells)):
                quoted = [unquote(cell) for cell, _ in _TABBED_CELL.findall(f"{line}\t")]
                cells = quoted if len(quoted) == width else cells
            yield number + skipped, cells
        return
    numbered = enumerate(lines, skipped + 1)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def supply() -> Iterator[str]:
        while item := (again.popleft() if again else next(numbered, None)):
            taken.append(item)
            yield item[1]

    while True:
        try:
            for cells in csv.reader(
                supply(), delimiter=separator, skipinitialspace=True, strict=True
            ):
                yield taken[0][0], cells
                taken.clear()
            return
        except csv.Error:
            # An open quote has swallowed the lines after its own, so those are read again.
            yield taken[0][0], _Broken([taken[0][1]])
            again.extendleft(reversed(taken[1:]))
            taken.clear()


def rejoined(lines: Iterable[str], is_row: Callable[[str], object]) -> Iterator[tuple[int, str]]:
    """Number the lines, and make one of those that a quoted cell runs over.

    This is for files that may come unquoted, where a lone quote must not swallow later rows. So
    the cell has to close, and none of its lines may read as a row.
    """
    numbered = enumerate((line.rstrip("\n") for line in lines), 1)
    ahead: deque[tuple[int, str]] = deque()
    while item := (ahead.popleft() if ahead else next(numbered, None)):
        number, line = item
        while line.count('"') % 2 and (opened := _OPENED.search(line)) and not is_row(opened[1]):
            ahead.extend(islice(numbered, _CELL_LINES - len(ahead)))
            count = _lines_left((text for _, text in ahead), is_row)
            if not count or number + _CELL_LINES < ahead[count - 1][0]:
                break
            line = " ".join([line, *(ahead.popleft()[1] for _ in range(count))])
        yield number, line


def _lines_left(lines: Iterable[str], is_row: Callable[[str], object]) -> int:
    """Return how many more lines an open cell takes, or 0 if it is no cell."""
    for count, line in enumerate(lines, 1):
        closed = _CLOSED.match(line)
        if is_row(closed[1] if closed else line) or ('"' in line.replace('""', "") and not closed):
            break
        if closed:
            return count
    return 0


def unquote(cell: str) -> str:
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell


def _workbook_records(path: Path) -> Records:
    import pandas as pd

    try:
        sheet = pd.read_excel(path, header=None, dtype=str, na_filter=False, engine="openpyxl")
    except (OSError, BadZipFile, KeyError, ValueError) as error:
        raise InputError(f"Cannot read {path} as a workbook. Save it again as .xlsx.") from error
    return enumerate(sheet.fillna("").to_numpy().tolist(), 1)
