"""SIGMORPHON's glossing format: Toolbox's markers \\t, \\m, \\p, \\g and \\l."""

from collections.abc import Sequence

from pipeline_pkg.io.formats import toolbox
from pipeline_pkg.io.records import Found, Request

SUFFIXES, DESCRIPTION = (), "SIGMORPHON's glossing format, a kind of Toolbox"


def read(request: Request) -> Found:
    return toolbox.read(request, ends_at_blank=True)


def resembles(top: Sequence[str], request: Request) -> bool:
    markers = {line.split()[0] for line in top if line}
    return {"\\t", "\\l"} <= markers <= {"\\t", "\\m", "\\p", "\\g", "\\l"}
