"""Tables with a header, as people and spreadsheets save them."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from zipfile import BadZipFile

from pipeline_pkg.errors import InputError
from pipeline_pkg.readers.text import read_lines

Records = Iterator[tuple[int, list[str]]]

HEADER_WITHIN = 30
_SEPARATORS = "\t,;|"
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


def read_table(path: Path, columns: Sequence[str]) -> Records:
    """Yield the line number and the named cells of each row that is not empty."""
    wanted = [_key(column) for column in columns]
    is_workbook = path.suffix.lower() == ".xlsx"
    records = _workbook_records(path) if is_workbook else _text_records(path, wanted)
    for line, cells in islice(records, HEADER_WITHIN):
        header = [_key(cell) for cell in cells]
        if set(wanted) <= set(header):
            if any(header.count(name) > 1 for name in wanted):
                raise InputError.at(path, line, "a column name occurs twice. Rename one of them.")
            break
    else:
        raise InputError(
            f"{path} has no header with the columns {' and '.join(columns)} in its first "
            f"{HEADER_WITHIN} lines. Add one, with the rows under it."
        )
    positions = [header.index(name) for name in wanted]
    for line, cells in records:
        cells = [cell.strip() for cell in cells]
        if any(cells[len(header) :]):
            raise InputError.at(
                path,
                line,
                f"the row has {len(cells)} cells, but the header has {len(header)}. "
                "Remove the stray separator or, in a CSV file, put its cell in double quotes.",
            )
        if any(cells):
            cells += [""] * (len(header) - len(cells))
            chosen = [cells[position] for position in positions]
            # Files joined end to end repeat their header.
            if _key(chosen[-1]) != wanted[-1] or [_key(cell) for cell in cells] != header:
                yield line, chosen


def clean_id(cell: str) -> str:
    """Undo what pandas does to a column of whole numbers with gaps: 12.0 is 12."""
    return cell.removesuffix(".0") if cell.removesuffix(".0").isdecimal() else cell


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _text_records(path: Path, wanted: list[str]) -> Records:
    lines = read_lines(path)
    top = list(islice(lines, HEADER_WITHIN))
    for skipped, line in enumerate(top):
        for separator in _SEPARATORS:
            if set(wanted) <= set(map(_key, line.split(separator))):
                return _split(path, chain(top[skipped:], lines), separator, skipped)
    return iter(())


def _split(path: Path, lines: Iterable[str], separator: str, skipped: int) -> Records:
    if separator == "\t":
        # Tab-separated captions come unquoted, where a lone quote must not swallow later rows.
        for number, line in enumerate(lines, skipped + 1):
            yield number, [_unquote(cell) for cell in line.rstrip("\n").split("\t")]
        return
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    start = skipped + 1
    try:
        for cells in reader:
            yield start, cells
            start = skipped + reader.line_num + 1
    except csv.Error as error:
        remedy = 'Close the quoted cell, and write a quote inside it as "".'
        raise InputError.at(path, start, f"the row is not valid CSV ({error}). {remedy}") from error


def _unquote(cell: str) -> str:
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell


def _workbook_records(path: Path) -> Records:
    import pandas as pd

    try:
        sheet = pd.read_excel(path, header=None, dtype=str, na_filter=False, engine="openpyxl")
    except (OSError, BadZipFile, KeyError, ValueError) as error:
        raise InputError(f"Cannot read {path} as a workbook. Save it again as .xlsx.") from error
    return enumerate(sheet.fillna("").to_numpy().tolist(), 1)
