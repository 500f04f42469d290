"""A table with a header. One of captions may have none, if its lines are as in `keyed`."""

import logging
import re
from collections.abc import Sequence

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.io.formats import cldf, keyed
from pipeline_pkg.io.records import Broken, Fields, Found, Request
from pipeline_pkg.io.tables import HEADER_WITHIN, NoHeaderError, open_table

log = logging.getLogger(__name__)

SUFFIXES, DESCRIPTION = (".csv", ".tsv", ".xlsx"), "a table"


def read(request: Request) -> Found:
    path, columns = request.path, request.columns()
    # A pipe can be read only once.
    if (
        not request.has_captions
        and (request.tiers or path.is_file())
        and cldf.is_interlinear(request)
    ):
        yield from cldf.read(request)
        return
    try:
        header, rows = open_table(path, columns)
    except NoHeaderError as error:
        is_named = request.names.get("caption") or request.names.get("image_id")
        if request.has_captions and not is_named and keyed.layout_in(path):
            yield from keyed.read(request)
            return
        raise InputError(
            f"{path} has no header with the columns {columns[1].names[0]} and "
            f"{columns[0].names[0]} in its first {HEADER_WITHIN} lines. Add one, or give its "
            "own names as data.columns.image_id and data.columns.caption."
        ) from error
    if request.has_captions and columns[1].find(header) is None and sum(map(bool, header)) > 1:
        log.warning("No column of %s names the images. Set data.columns.image_id.", path)
    fields = Fields(request, header)
    for line, cells, problem in rows:
        place = f"line {line}"
        yield from [Broken(place, problem)] if problem else fields.sentences(place, cells)


def resembles(top: Sequence[str], request: Request) -> bool:
    """Say whether a line is a header. Plain text may read like one, but has no tab or id."""
    text, name = request._replace(has_captions=True).columns()[:2]
    for line in top[:HEADER_WITHIN]:
        cells = re.split("[\t;,|]", line)
        if text.find(cells) is not None and ("\t" in line or name.find(cells) is not None):
            return True
    is_tabbed = 2 * sum("\t" in line for line in top) > sum(map(bool, top))
    return request.has_captions and is_tabbed and not request.is_running
