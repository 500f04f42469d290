"""One self-contained page, with its tables and figures beside it as files."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment

from pipeline_pkg.base.files import write_lines
from pipeline_pkg.doc.words import printable
from pipeline_pkg.report.tables import Table

TEMPLATE = Path(__file__).with_name("page.html")


class Figure(NamedTuple):
    caption: str
    markup: Sequence[str]  # SVG or an <img>, with any text in it already escaped


class Listing(NamedTuple):
    caption: str
    text: str


Part = str | Table | Figure | Listing


class Section(NamedTuple):
    title: str
    parts: Iterable[Part]


def write_report(index: Path, tables: Path, figures: Path, sections: Iterable[Section]) -> None:
    filled = [
        Section(title, [part.filled() if isinstance(part, Table) else part for part in parts])
        for title, parts in sections
    ]
    tables.mkdir(parents=True, exist_ok=True)
    for table in (part for _, parts in filled for part in parts if isinstance(part, Table)):
        for suffix, text in {
            "md": table.markdown(),
            "csv": table.csv(),
            "tex": table.latex(),
        }.items():
            write_lines(tables / f"{table.name}.{suffix}", [text.removesuffix("\n")])
    figures.mkdir(parents=True, exist_ok=True)
    for title, parts in filled:
        markup = (item for part in parts if isinstance(part, Figure) for item in part.markup)
        for number, svg in enumerate((item for item in markup if item.startswith("<svg")), 1):
            name = "_".join(re.findall(r"\w+", title.lower()))
            write_lines(figures / f"{name}_{number}.svg", map(printable, svg.split("\n")))
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    page = environment.from_string(TEMPLATE.read_text(encoding="utf-8"))
    text = page.render(sections=[section for section in filled if section.parts])
    write_lines(index, map(printable, text.split("\n")))
