"""Lines with an image's name or number beside each caption, and no header."""

import logging
import re
from collections.abc import Sequence
from itertools import product

from pipeline_pkg.formats.corpora.rows import Request, Row, Rows
from pipeline_pkg.formats.tables import rejoined, unquote
from pipeline_pkg.formats.text import read_lines

log = logging.getLogger(__name__)

_ENDING = r"\.(?:jpe?g|png|gif|bmp|webp|tiff?)(?:\.\d+)?"
_SIGN = r'[^\s,;|"#]'
# What can be nothing but an image's name, as in a.jpg, img7#0 or COCO_val2014_000000391895
_NAME = rf"{_SIGN}{{1,300}}?(?:{_ENDING}|(?=#\w*#?\d))|(?={_SIGN}{{0,300}}\d{{5}}){_SIGN}{{1,300}}?"
_SPACED_NAME = rf'[^\t,;|"]{{1,300}}?{_ENDING}'
_CODE = rf"(?={_SIGN}{{0,99}}\d){_SIGN}{{1,100}}?(?!,\d{{3}}\b)"
_ADDRESS = r"https?://\S{1,2000}?"
_SEPARATORS = (r"\t", r"\|", ";", ",")


def _leading(key: str, gap: str, count: str = "") -> str:
    return rf'"?(?P<id>{key})(?:#\w+)*"?(?P<gap>{gap}){count}(?P<text>.*)'


# By how many of the top lines it takes to show them. The first of two that fit alike is taken.
_LAYOUTS = {
    re.compile(layout, re.IGNORECASE): least
    for layout, least in [
        *(
            (_leading(key, f" *{sign}", count.format(sign)), least)
            for key, least in [(_SPACED_NAME, 1), (_NAME, 1), (_ADDRESS, 1), (_CODE, 2)]
            for sign, count in product(_SEPARATORS, [r" *\d{{1,3}} *{}", ""])
        ),
        (_leading(_NAME, r":?\s+"), 1),
        (_leading(r"\d{1,4}(?=[.):]? )", r"[.):]? +"), 5),
        *(
            (rf'(?P<text>.*)(?P<gap>{sign}) *"?(?P<id>{_SPACED_NAME}|{_ADDRESS})"?', 1)
            for sign in _SEPARATORS
        ),
    ]
}
_REMEDY = "or give the file a header and set data.columns.image_id and data.columns.caption."


def layout_of(top: Sequence[str]) -> re.Pattern[str] | None:
    """Return the layout that most of a file's first lines have, if there is one."""
    cut = [line[:3000] for line in top]
    lines = {own: [line for _, line in rejoined(cut, own.fullmatch)] for own in _LAYOUTS}
    found = {own: list(filter(None, map(own.fullmatch, lines[own]))) for own in _LAYOUTS}
    best = max(found, key=lambda layout: len(found[layout]))
    share = 0.5 if _LAYOUTS[best] == 1 else 0.8
    if len(found[best]) < max(_LAYOUTS[best], len(lines[best]) * share):
        return None
    if _LAYOUTS[best] > 2:
        # Captions may start with numbers too, but those do not rise from line to line.
        numbers = [int(match["id"]) for match in found[best]]
        return best if numbers == sorted(numbers) and len(set(numbers)) > 2 else None
    return best


def rows(request: Request) -> Rows:
    path, has_started = request.path, False
    layout = layout_of(request.top())
    fit = layout.fullmatch if layout else lambda line: None
    for number, line in rejoined(read_lines(path), fit):
        place, line = f"line {number}", line.strip()
        if match := fit(line):
            has_started = True
            yield _row(place, match)
        elif line.strip(",;|") and has_started:
            yield Row(
                place, problem=f"expected an image's name and a caption. Correct it, {_REMEDY}"
            )
        elif line.strip(",;|"):
            log.warning("%s, line %d is taken for a title, and is left out.", path, number)


def _row(place: str, match: re.Match[str]) -> Row:
    sign = match["gap"][-1] if match["gap"][-1] in "\t|;," else ""
    text = match["text"].strip().rstrip(sign).strip()
    if sign and unquote(text) != text:
        return Row(place, unquote(text), match["id"], match["id"])
    # In running text, a space follows a comma or a semicolon, except in a number.
    ending = r"(?!\s|\d{3}\b)" if sign in ",;" else ""
    if sign and re.search(re.escape(sign) + ending, text):
        return Row(
            place, problem=f"the row has more than an image and a caption. Cut it, {_REMEDY}"
        )
    return Row(place, text, match["id"], match["id"])
