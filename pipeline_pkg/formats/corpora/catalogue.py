"""The table of formats, and the one function that decides which a file is in."""

import logging
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from pipeline_pkg.core.errors import InputError
from pipeline_pkg.formats.corpora import keyed, records
from pipeline_pkg.formats.corpora.rows import Request, Row, Rows
from pipeline_pkg.formats.corpora.sentences import read_sentences
from pipeline_pkg.formats.tables import HEADER_WITHIN, NoHeaderError, find_header, table_rows
from pipeline_pkg.formats.text import read_lines, suffix_of
from pipeline_pkg.formats.trees import brackets, conll

log = logging.getLogger(__name__)

_TAGGED = re.compile(r"(\S+)[/_](?:[A-Z][A-Z$+-]{0,7}\d?|[.,:$#()]|``|''|-[LR]RB-)")
_MARKUP = re.compile(r"<(\?xml|!doctype|html)", re.IGNORECASE)


class Format(NamedTuple):
    read: Callable[[Request], Rows]
    suffixes: Sequence[str] = ()
    # Takes the file's first lines that have text
    fits: Callable[[Request, Sequence[str]], object] = lambda request, top: False


def format_of(request: Request) -> Format:
    """Go by the suffix, else by the first lines. Naming a column says that there is a header."""
    suffix = suffix_of(request.path)
    if named := next((own for own in FORMATS if suffix in own.suffixes), None):
        return named
    top = request.top()
    return next(own for own in FORMATS if own.fits(request, top or [""]))


def _is_named_table(request: Request) -> bool:
    return suffix_of(request.path) in (".csv", ".tsv")


def _has_header(request: Request, top: Sequence[str]) -> bool:
    if request.names.get("caption") or request.names.get("image_id"):
        return True
    columns = request.columns()
    try:
        header = find_header(request.path, columns)[1]
    except NoHeaderError:
        return False
    # In plain text, a line may happen to read like a header of one column.
    return columns[1].find(header) is not None or _is_named_table(request)


def _has_columns(request: Request, top: Sequence[str]) -> bool:
    is_tabbed = 2 * sum("\t" in line for line in top) > len(top)
    return _is_named_table(request) or (is_tabbed and not request.is_running)


def _is_tagged(request: Request, top: Sequence[str]) -> bool:
    tokens = " ".join(top).split()
    return len(tokens) > 2 and sum(map(bool, map(_TAGGED.fullmatch, tokens))) > 0.9 * len(tokens)


def _table(request: Request) -> Rows:
    path, columns = request.path, request.columns()
    try:
        header = find_header(path, columns)[1]
    except NoHeaderError as error:
        raise InputError(
            f"{path} has no header with the columns {columns[1].names[0]} and "
            f"{columns[0].names[0]} in its first {HEADER_WITHIN} lines. Add one, or give its "
            "own names as data.columns.image_id and data.columns.caption."
        ) from error
    if columns[1].find(header) is None and sum(bool(cell.strip()) for cell in header) > 1:
        log.warning("No column of %s names the images. Set data.columns.image_id.", path)
    for line, (text, image, file, split), problem in table_rows(path, columns):
        yield Row(f"line {line}", text, image, file, split, problem=problem)


def _conll(request: Request) -> Rows:
    for own in conll.records_of(enumerate(read_lines(request.path), 1), request.path):
        yield Row(f"sentence {own.number}", tokens=list(own.tokens))


def _brackets(request: Request) -> Rows:
    trees = brackets.read_trees(request.path)
    return (Row(f"line {tree.line}", tokens=tree.words) for tree in trees if tree.words)


def _tagged(request: Request) -> Rows:
    for row in _plain(request._replace(is_running=False)):
        items = str(row.text).split()
        yield Row(row.place, tokens=[m[1] if (m := _TAGGED.fullmatch(t)) else t for t in items])


def _markup(request: Request) -> Rows:
    raise InputError(f"{request.path} is XML or HTML. Take its sentences out, one for each line.")


def _plain(request: Request) -> Rows:
    path = request.path
    lines = read_sentences(path) if request.is_running else enumerate(read_lines(path), 1)
    return (Row(f"line {number}", text) for number, text in lines if text.strip())


FORMATS = [
    Format(partial(records.rows, records.read_parquet), [".parquet"]),
    Format(partial(records.rows, records.read_json_lines), [".jsonl", ".ndjson"]),
    Format(partial(records.rows, records.read_json), [".json"], lambda _, top: records.fits(top)),
    Format(_conll, conll.SUFFIXES, lambda _, top: conll.fits(top)),
    Format(_brackets, brackets.SUFFIXES, lambda _, top: brackets.fits(top)),
    Format(_markup, [".xml", ".html"], lambda _, top: _MARKUP.match(top[0])),
    Format(_table, [".xlsx"], _has_header),
    Format(keyed.rows, (), lambda _, top: keyed.layout_of(top)),
    # A table without a header is refused, if it is not plain which column is which.
    Format(_table, (), _has_columns),
    Format(_tagged, (), _is_tagged),
    Format(_plain, (), lambda *_: True),
]
