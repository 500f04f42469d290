"""ELAN's files. A tier's role is told from its name, its type and its place, or is chosen."""

import logging
import re
from collections.abc import Iterator, Sequence

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc.evidence import TRANSLATION
from pipeline_pkg.io.elan import KIND, Annotation, Tier, adopt_by_time, read_tiers, span_of
from pipeline_pkg.io.elan_writer import OURS
from pipeline_pkg.io.interlinear import Interlinear, Word, grouped, with_glosses, word_of
from pipeline_pkg.io.records import Found, Request, ambiguous, comment_key

log = logging.getLogger(__name__)

SUFFIXES, DESCRIPTION = (".eaf",), KIND
# What a tier's name holds. The first that fits decides, so FLEx's names come before plain words.
_NAMES = [
    ("id", "segnum"),
    ("other", "interlinear text|paragraph|phrase (lit|note)|morph (cf|hn|type|variant\\w*)"),
    (TRANSLATION, "phrase gls|translation\\w*|transl|trad\\w*|free|ft[a-z]?"),
    ("tag", "pos|ps|msa|part of speech"),
    ("gloss", "gls|gloss\\w*|glosa\\w*|g[elfn]"),
    ("morphemes", "morph\\w*|morfema\\w*|mb"),
    ("words", "words?|wd|tok|tokens?|mots?|palabras?"),
    ("text", "txt|tx|text[eo]?|transcri\\w+|trs|utterances?|orth\\w*|sentences?|phrase"),
    ("id", "ref|reference|id"),
    (TRANSLATION, "english|eng|french|spanish|portuguese|russian"),
    ("other", "notes?|nt|comments?|gestures?"),
]
# One speaker's tiers, by their roles
Layout = dict[str, Tier]


def read(request: Request) -> Found:
    tiers = [
        tier
        for tier in read_tiers(request.path)
        if tier.annotations and not tier.name.startswith(OURS)
    ]
    maker, layouts = Interlinear(request), _layouts(request, tiers)
    units = [(unit, layout) for layout in layouts for unit in layout["unit"].annotations]
    for unit, layout in sorted(units, key=lambda pair: span_of(pair[0]) or (0, 0)):
        begin, end = span_of(unit) or ("", "")
        comments: dict[str, object] = {
            "sent_id": _value(unit, layout.get("id")),
            "speaker": _speaker(layout["unit"], len(layouts) > 1),
            "begin_ms": begin,
            "end_ms": end,
            TRANSLATION: _value(unit, layout.get(TRANSLATION)),
        }
        for tier in (
            t for t in tiers if t not in layout.values() and not _is_below_words(t, layout)
        ):
            comments.setdefault(comment_key(_plain(tier)), _value(unit, tier))
        text, words = _value(unit, layout.get("text")), _words(unit, layout)
        if not any(word.gloss for word in words):
            comments["gloss"] = _value(unit, layout.get("gloss"))
        yield from maker.sentences(text, words, **comments)
    maker.report()


def resembles(top: Sequence[str], request: Request) -> bool:
    return top[0].startswith("<") and any("<ANNOTATION_DOCUMENT" in line for line in top)


def _layouts(request: Request, tiers: list[Tier]) -> list[Layout]:
    names = [tier.name for tier in tiers]
    for role, name in request.tiers.items():
        if not any(_is_named(tier, name) for tier in tiers):
            raise InputError(ambiguous(request, f"has no tier {name}", "tiers", names, role))
    roles = {tier: _role(tier, request) for tier in tiers}
    tops = [tier for tier in tiers if tier.parent not in tiers]
    found = {top: _layout([t for t in tiers if t.lineage[-1] is top], roles) for top in tops}
    layouts = [layout for layout in found.values() if "unit" in layout]
    # A top tier that is named for its speaker holds the text itself.
    unnamed = [top for top in tops if not roles[top] and "unit" not in found[top]]
    speaking = [top for top in unnamed if found[top] or (top.speaker and not layouts)]
    speaking = speaking or unnamed * (not layouts and len(unnamed) == 1)
    if "text" not in request.tiers:
        layouts += [found[top] | {"text": top, "unit": top} for top in speaking]
    speakers = [_speaker(layout["unit"], True) for layout in layouts]
    if not layouts or (len(set(speakers)) < len(speakers) and "text" not in request.tiers):
        problem = "does not show which tier is the text"
        raise InputError(ambiguous(request, problem, "tiers", names, "text"))
    for top in (top for top in tops if roles[top] == TRANSLATION):
        fitting = [
            x
            for x in layouts
            if _speaker(x["unit"], False) == _speaker(top, False) or not layouts[1:]
        ]
        for layout in (x for x in fitting[:1] if TRANSLATION not in x):
            adopt_by_time(layout["unit"], top)
            top.parent, layout[TRANSLATION] = layout["unit"], top
    read = {layout["unit"].lineage[-1] for layout in layouts}
    unread = [tier.name for tier in tiers if not roles[tier] and tier.lineage[-1] not in read]
    has_spare = any(not roles[tier] and tier.parent for tier in tiers)
    if unread and "text" not in request.tiers:
        problem = f"has tiers that are not read: {', '.join(unread)}"
        log.warning("%s", ambiguous(request, problem, "tiers", names, "text"))
    elif has_spare and not any(TRANSLATION in layout for layout in layouts):
        problem = "does not show which tier is a translation, so none is read"
        log.warning("%s", ambiguous(request, problem, "tiers", names, TRANSLATION))
    return layouts


def _layout(family: list[Tier], roles: dict[Tier, str]) -> Layout:
    """Of several tiers for one role, take the fullest, and for glosses the morphemes' own."""
    layout: Layout = {}
    for tier in sorted(family, key=lambda tier: -sum(bool(a.value) for a in tier.annotations)):
        role = roles[tier]
        if role == "text" and tier.is_divided and not any(" " in a.value for a in tier.annotations):
            role = "words"
        if role not in ("", "other"):
            layout.setdefault(role, tier)
    above = layout["words"].parent if "words" in layout else None
    if above and not roles.get(above, "other"):
        layout.setdefault("text", above)
    unit = layout.get("text") or above
    return layout | {"unit": unit} if unit else layout


def _role(tier: Tier, request: Request) -> str:
    """Return a tier's role, which is empty if nothing tells it."""
    for role, name in request.tiers.items():
        if _is_named(tier, name):
            return role
    for label in (_plain(tier), tier.kind):
        words = " ".join(
            re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label).lower())
        )
        for role, pattern in _NAMES:
            if re.search(rf"\b({pattern})\b", words):
                return "other" if role in request.tiers else role
    return ""


def _is_named(tier: Tier, name: str) -> bool:
    """A name without a speaker stands for each speaker's tier, and so does a type."""
    return name.casefold() in (label.casefold() for label in (tier.name, _plain(tier), tier.kind))


def _plain(tier: Tier) -> str:
    speaker = re.escape(_speaker(tier, False))
    marked = rf"@.*|^{speaker}[-_ ]|[-_ ]{speaker}$" if speaker else "@.*"
    return re.sub(marked, "", tier.name) or tier.name


def _speaker(tier: Tier, is_one_of_several: bool) -> str:
    stated = (above.speaker or above.name.partition("@")[2] for above in tier.lineage)
    return next(filter(None, stated), tier.lineage[-1].name * is_one_of_several)


def _is_below_words(tier: Tier, layout: Layout) -> bool:
    return any(layout.get(role) in tier.lineage for role in ("words", "morphemes"))


def _value(annotation: Annotation, tier: Tier | None) -> str:
    """Return a tier's text for an annotation, unless its siblings share that."""
    path = tier.lineage if tier else []
    for above in annotation.lineage:
        if above.tier in path:
            break
        if above.parent and len(above.parent.children[above.tier]) > 1:
            return ""
    return " ".join(found.value for found in annotation.on(tier) if found.value)


def _words(unit: Annotation, layout: Layout) -> list[Word]:
    gloss, tag, cut = map(layout.get, ("gloss", "tag", "morphemes"))

    def morphemes(above: Annotation) -> Iterator[Word]:
        """An annotation may hold a whole line of them."""
        for found in above.on(cut):
            forms = found.value.split()
            cells = [_value(found, tier) for tier in (gloss, tag)]
            if forms[1:]:
                columns = (
                    c.split() if len(c.split()) == len(forms) else [""] * len(forms) for c in cells
                )
                yield from map(Word, forms, forms, *columns)
            elif forms:
                yield Word(forms[0], forms[0], *cells)

    def word(found: Annotation) -> Word:
        whole = word_of(
            list(morphemes(found)) if cut and found.tier in cut.lineage else [], found.value
        )
        direct = (_value(found, t) * (cut not in t.lineage) if t else "" for t in (gloss, tag))
        return Word(
            *whole[:2], *(first or second for first, second in zip(direct, whole[2:], strict=True))
        )

    if words := unit.on(layout.get("words")):
        return list(map(word, words))
    if glosses := not cut and _value(unit, gloss).split():
        return with_glosses(_value(unit, layout.get("text")).split(), glosses) or []
    return grouped(morphemes(unit))
