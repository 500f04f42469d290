"""Writing ELAN's files. What a model may have drafted has tiers of its own."""

from collections.abc import Iterator, Sequence
from itertools import count, groupby, pairwise
from xml.etree.ElementTree import Element, SubElement

from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.evidence import TRANSLATION
from pipeline_pkg.io.analysed import Analysed, analysed, as_xml, span_of, status_of

# What starts the name of a tier that is not read again
OURS = "UD "
_ONE, _SEVERAL = "Symbolic_Association", "Symbolic_Subdivision"
_UNTIMED_MS = 3000
_SCHEMA = {
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}


def eaf(sentences: Sequence[Sentence], date: str) -> str:
    """Write one text. Each speaker has a family of tiers."""
    top = Element("ANNOTATION_DOCUMENT", _SCHEMA, AUTHOR="", DATE=date, FORMAT="3.0", VERSION="3.0")
    SubElement(top, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    order, spans, tiers = SubElement(top, "TIME_ORDER"), list(_spans(sentences)), _Tiers(top)
    slots = sorted(
        (time, at, side) for at, span in enumerate(spans) for side, time in enumerate(span)
    )
    names = {(at, side): f"ts{number}" for number, (_, at, side) in enumerate(slots, 1)}
    for time, at, side in slots:
        SubElement(order, "TIME_SLOT", TIME_SLOT_ID=names[at, side], TIME_VALUE=str(time))
    for at, sentence in enumerate(sentences):
        tiers.speaker = sentence.comment("speaker") or ""
        times = {f"TIME_SLOT_REF{side + 1}": names[at, side] for side in (0, 1)}
        unit = tiers.add("ref", None, "aligned", sentence.comment("sent_id") or "", times)
        text = tiers.one("text", unit, sentence.text)
        tiers.one(TRANSLATION, unit, sentence.comment(TRANSLATION) or "")
        tiers.one(f"{OURS}status", unit, status_of(sentence))
        words = list(analysed(sentence))
        for word, above in zip(
            words, tiers.several("words", text, [w.form for w in words]), strict=True
        ):
            _word(tiers, above, word)
    SubElement(top, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="aligned", TIME_ALIGNABLE="true")
    for kind in (_ONE, _SEVERAL):
        SubElement(
            top,
            "LINGUISTIC_TYPE",
            LINGUISTIC_TYPE_ID=kind,
            CONSTRAINTS=kind,
            TIME_ALIGNABLE="false",
        )
    for kind in (_ONE, _SEVERAL):
        SubElement(top, "CONSTRAINT", STEREOTYPE=kind, DESCRIPTION=kind.replace("_", " "))
    return as_xml(top)


# An annotation's tier and its id
_Place = tuple[str, str]


class _Tiers:
    def __init__(self, top: Element) -> None:
        self.speaker, self._top, self._numbers = "", top, count(1)
        self._tiers: dict[str, Element] = {}

    def add(
        self, name: str, parent: _Place | None, kind: str, value: str, links: dict[str, str]
    ) -> _Place:
        name, key = f"{name}@{self.speaker}" if self.speaker else name, f"a{next(self._numbers)}"
        if name not in self._tiers:
            given = {"PARTICIPANT": self.speaker, "PARENT_REF": parent[0] if parent else ""}
            given = {key: value for key, value in given.items() if value}
            self._tiers[name] = SubElement(
                self._top, "TIER", given, TIER_ID=name, LINGUISTIC_TYPE_REF=kind
            )
        links = links | ({"ANNOTATION_REF": parent[1]} if parent else {})
        tag = "REF_ANNOTATION" if parent else "ALIGNABLE_ANNOTATION"
        annotation = SubElement(
            SubElement(self._tiers[name], "ANNOTATION"), tag, links, ANNOTATION_ID=key
        )
        SubElement(annotation, "ANNOTATION_VALUE").text = value
        return name, key

    def one(self, name: str, parent: _Place, value: str) -> _Place:
        return self.add(name, parent, _ONE, value, {}) if value else parent

    def several(self, name: str, parent: _Place, values: Sequence[str]) -> list[_Place]:
        found: list[_Place] = []
        for value in values:
            links = {"PREVIOUS_ANNOTATION": found[-1][1]} if found else {}
            found.append(self.add(name, parent, _SEVERAL, value, links))
        return found


def _word(tiers: _Tiers, above: _Place, word: Analysed) -> None:
    if word.has_drafted_gloss:
        tiers.one(f"{OURS}model-labelled morphemes", above, "".join(m for m, _ in word.morphemes))
        tiers.one(f"{OURS}model-labelled gloss", above, word.gloss)
    elif word.gloss or word.morphemes:
        parts = word.morphemes or [(word.form, word.gloss)]
        for place, (_, gloss) in zip(
            tiers.several("morphemes", above, [m for m, _ in parts]), parts, strict=True
        ):
            tiers.one("gloss", place, gloss)
    tiers.one("pos", above, word.tag * (not word.has_drafted_tag))
    forms = [f"{number} {token.form}" for number, token in word.words]
    for (_, token), place in zip(
        word.words, tiers.several(f"{OURS}word", above, forms), strict=True
    ):
        cells = token._asdict() | {"head": "" if token.head is None else str(token.head + 1)}
        for column in ("lemma", "upos", "xpos", "feats", "head", "deprel"):
            tiers.one(f"{OURS}{column}", place, cells[column] or "")


def _spans(sentences: Sequence[Sentence]) -> Iterator[tuple[int, int]]:
    """One speaker's annotations may not overlap, so sentences with one time divide it.

    ELAN shows nothing that has no time. Such a sentence gets a few seconds after all the others.
    """
    last = max((span[1] for span in map(span_of, sentences) if span), default=0)
    for (_, span), run in groupby(sentences, lambda s: (s.comment("speaker"), span_of(s))):
        size = len(list(run))
        begin, end = span or (last, last := last + size * _UNTIMED_MS)
        yield from pairwise(begin + (end - begin) * at // size for at in range(size + 1))
