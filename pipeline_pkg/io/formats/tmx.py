"""A translation memory. One of its languages is the text, and another its translation."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc.evidence import TRANSLATION
from pipeline_pkg.doc.words import squeezed
from pipeline_pkg.io.interlinear import Interlinear
from pipeline_pkg.io.parallel import CONTACT_LANGUAGES
from pipeline_pkg.io.records import Found, Request, ambiguous
from pipeline_pkg.io.xml import read_xml

SUFFIXES, DESCRIPTION = (".tmx",), "a TMX translation memory"
# Elements that hold another program's formatting
_CODES = ("bpt", "ept", "it", "ph", "ut")
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def read(request: Request) -> Found:
    units = [
        (unit.get("tuid", ""), _segments(unit))
        for unit in read_xml(request.path, "tmx", DESCRIPTION).iter("tu")
    ]
    counts = Counter(code for _, segments in units for code in segments)
    if not counts:
        return
    text, translation = _chosen(request, counts)
    maker = Interlinear(request)
    for name, segments in units:
        others = {f"text_{c}": s for c, s in segments.items() if c not in (text, translation)}
        comments = {"sent_id": name, TRANSLATION: segments.get(translation, "")} | others
        yield from maker.sentences(segments.get(text, ""), [], **comments)
    maker.report()


def resembles(top: Sequence[str], request: Request) -> bool:
    return top[0].startswith("<") and any("<tmx" in line for line in top)


def _chosen(request: Request, counts: Counter[str]) -> tuple[str, str]:
    """The text is the one language that is not widely read, or else the one beside English."""
    text, translation = (_code(request.tiers.get(role, "")) for role in ("text", TRANSLATION))
    for role, code in [("text", text), (TRANSLATION, translation)]:
        if code and code not in counts:
            raise InputError(
                ambiguous(request, f"has nothing in {code}", "languages", counts, role)
            )
    rest = [code for code in counts if code != translation]
    found = [code for code in rest if code not in CONTACT_LANGUAGES]
    found = [text] if text else found or [code for code in rest if code[:2] != "en"] or rest
    if len(found) != 1:
        problem = "does not show which language is the text"
        raise InputError(ambiguous(request, problem, "languages", counts, "text"))
    others = sorted(set(counts) - set(found), key=lambda c: (-counts[c], c != "en", c))
    return found[0], translation or next(iter(others), "")


def _segments(unit: Element) -> dict[str, str]:
    found: dict[str, str] = {}
    for variant in unit.iterfind("tuv"):
        code = _code(variant.get(_LANGUAGE) or variant.get("lang", ""))
        if text := squeezed("".join(p for s in variant.iterfind("seg") for p in _texts(s))):
            found.setdefault(code, text)
    return found


def _texts(segment: Element) -> Iterator[str]:
    # A stack, since a file may nest its elements more deeply than Python can call.
    pending: list[Element | str] = [segment]
    while pending:
        if isinstance(item := pending.pop(), str):
            yield item
        elif item.tag not in _CODES:
            yield item.text or ""
            pending += (part for child in reversed(item) for part in (child.tail or "", child))


def _code(name: str) -> str:
    """Drop the region and the script. A private code, as in x-abc, has neither."""
    name = name.strip().lower()
    return name if re.match("(x|qaa)[-_]", name) else re.split("[-_]", name)[0]
