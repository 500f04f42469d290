"""FLEx's interlinear texts. A tier is chosen by the code of its writing system."""

from collections import Counter
from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc.evidence import TRANSLATION
from pipeline_pkg.io.flex_writer import GUESS, TREE_NOTE
from pipeline_pkg.io.interlinear import Interlinear, Word, word_of
from pipeline_pkg.io.records import Found, Request, ambiguous, comment_key
from pipeline_pkg.io.xml import read_xml, text_in

SUFFIXES, DESCRIPTION = (".flextext",), "FLEx's interlinear text"


def read(request: Request) -> Found:
    document, maker = read_xml(request.path, "document", DESCRIPTION), Interlinear(request)
    _drop_drafts(document)
    # Some releases call a phrase a word.
    phrases, words = document.findall(".//phrases/*"), document.findall(".//words/word")
    morphs = document.findall(".//morphemes/morph")
    language = _language(request, "text", [*words, *phrases], "txt")
    glossed = _language(request, "gloss", [*words, *morphs], "gls")
    translated = _language(request, TRANSLATION, phrases, "gls")

    def word(element: Element) -> Word:
        form = _item(element, "txt", language) or _item(element, "txt") or _item(element, "punct")
        whole = word_of([morph(part) for part in element.iterfind("morphemes/morph")], form)
        gloss, tag = _item(element, "gls", glossed), _item(element, "pos")
        return whole._replace(gloss=whole.gloss or gloss, tag=tag or whole.tag)

    def morph(element: Element) -> Word:
        form = _item(element, "txt", language) or _item(element, "txt") or _item(element, "cf")
        # A stem's category may be followed by its class, as in `n (fem)`.
        tag = _item(element, "msa").partition(" (")[0].replace("<Not Sure>", "")
        return Word(form, gloss=_item(element, "gls", glossed), tag=tag)

    for count, text in enumerate(document.iter("interlinear-text"), 1):
        name, title = _item(text, "title-abbreviation") or f"text{count}", _item(text, "title")
        opening = {"newdoc id": name, "title": title}
        for number, phrase in enumerate(text.iterfind(".//phrases/*"), 1):
            comments = opening | {
                "sent_id": f"{name}-{_item(phrase, 'segnum') or number}",
                "speaker": phrase.get("speaker", ""),
                "begin_ms": phrase.get("begin-time-offset", ""),
                "end_ms": phrase.get("end-time-offset", ""),
                TRANSLATION: _item(phrase, "gls", translated),
            }
            for item in phrase.iterfind("item"):
                kind, code = item.get("type", "item"), item.get("lang", "")
                if kind != "segnum" and (kind, code) not in [
                    ("txt", language),
                    ("gls", translated),
                ]:
                    key = comment_key(f"{TRANSLATION if kind == 'gls' else kind}_{code}")
                    comments[key] = f"{comments.get(key, '')} {text_in(item)}"
            analysed = list(map(word, phrase.iterfind("words/word")))
            for sentence in maker.sentences(_item(phrase, "txt", language), analysed, **comments):
                opening = {}
                yield sentence
    maker.report()


def resembles(top: Sequence[str], request: Request) -> bool:
    return top[0].startswith("<") and any("<interlinear-text" in line for line in top)


def _drop_drafts(document: Element) -> None:
    """What a model drafted, in a file that `export` wrote, is not the linguist's."""
    for parent in list(document.iter()):
        parent[:] = [
            child
            for child in parent
            if child.get("analysisStatus") != GUESS and not (child.text or "").startswith(TREE_NOTE)
        ]


def _language(request: Request, role: str, parents: Iterable[Element], kind: str) -> str | None:
    """Return the writing system that is named for a role, or else the one that is used most."""
    items = (item for parent in parents for item in parent.iterfind("item"))
    counts = Counter(i.get("lang", "") for i in items if i.get("type") == kind and text_in(i))
    named = request.tiers.get(role)
    if named and named not in counts:
        raise InputError(ambiguous(request, f"has no {role} in {named}", "languages", counts, role))
    return named or max(counts, key=counts.__getitem__, default=None)


def _item(parent: Element, kind: str, language: str | None = None) -> str:
    items = (item for item in parent.iterfind("item") if item.get("type") == kind)
    texts = (text_in(item) for item in items if language in (None, item.get("lang", "")))
    return next(filter(None, texts), "")
