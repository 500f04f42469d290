"""Lines with an image's name or number beside each caption, and no header."""

import logging
import re
from collections.abc import Iterable, Sequence
from itertools import islice, product
from pathlib import Path

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc import Sentence
from pipeline_pkg.io.records import Broken, Found, Request, captions_of
from pipeline_pkg.io.tables import rejoined, unquote
from pipeline_pkg.io.text import read_lines, suffix_of

log = logging.getLogger(__name__)

SUFFIXES, DESCRIPTION = (".token",), "captions that each have their image's name or number"
_TOP_LINES = 200

_ENDING = r"\.(?:jpe?g|png|gif|bmp|webp|tiff?)(?:\.\d+)?"
_FILE_FIRST = re.compile(rf"\S{{1,300}}{_ENDING}\b", re.IGNORECASE)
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
    lines = {form: [line for _, line in rejoined(cut, form.fullmatch)] for form in _LAYOUTS}
    found = {form: list(filter(None, map(form.fullmatch, lines[form]))) for form in _LAYOUTS}
    best = max(found, key=lambda layout: len(found[layout]))
    share = 0.5 if _LAYOUTS[best] == 1 else 0.8
    if len(found[best]) < max(_LAYOUTS[best], len(lines[best]) * share):
        return None
    if _LAYOUTS[best] > 2:
        # Captions may start with numbers too, but those do not rise from line to line.
        numbers = [int(match["id"]) for match in found[best]]
        return best if numbers == sorted(numbers) and len(set(numbers)) > 2 else None
    return best


def layout_in(path: Path) -> re.Pattern[str] | None:
    top = [] if suffix_of(path) == ".xlsx" else islice(read_lines(path), _TOP_LINES)
    return layout_of([text for line in top if (text := line.strip())])


def resembles(top: Sequence[str], request: Request) -> bool:
    """Say whether lines name images. In a text, a number is a word like any other."""
    lines = list(filter(None, top))
    names_images = 2 * sum(map(bool, map(_FILE_FIRST.match, lines))) > len(lines)
    return bool((request.has_captions or names_images) and layout_of(lines))


def read(request: Request) -> Found:
    path, has_started, layout = request.path, False, layout_in(request.path)
    if not layout:
        raise InputError(f"Most lines of {path} lack an image's name. Add those, {_REMEDY}")
    for number, line in rejoined(read_lines(path), layout.fullmatch):
        place, line = f"line {number}", line.strip()
        if match := layout.fullmatch(line):
            has_started = True
            yield from _captions(place, match)
        elif line.strip(",;|") and has_started:
            yield Broken(place, f"expected an image's name and a caption. Correct it, {_REMEDY}")
        elif line.strip(",;|"):
            log.warning("%s, line %d is taken for a title, and is left out.", path, number)


def _captions(place: str, match: re.Match[str]) -> Iterable[Sentence | Broken]:
    sign = match["gap"][-1] if match["gap"][-1] in "\t|;," else ""
    text = match["text"].strip().rstrip(sign).strip()
    if sign and unquote(text) != text:
        return captions_of(place, unquote(text), match["id"], match["id"])
    # In running text, a space follows a comma or a semicolon, except in a number.
    ending = r"(?!\s|\d{3}\b)" if sign in ",;" else ""
    if sign and re.search(re.escape(sign) + ending, text):
        return [Broken(place, f"the row has more than an image and a caption. Cut it, {_REMEDY}")]
    return captions_of(place, text, match["id"], match["id"])
