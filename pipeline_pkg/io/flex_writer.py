"""Writing FLEx's interlinear texts. What a model drafted is marked there as a guess."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement

from pipeline_pkg.doc import Sentence, is_punctuation
from pipeline_pkg.doc.evidence import TRANSLATION
from pipeline_pkg.doc.sentence import split_comment
from pipeline_pkg.io.analysed import Analysed, analysed, as_xml, documents, span_of, status_of

# FLEx's own guesses, from what its user has approved, have another status.
GUESS = "guessByStatisticalAnalysis"
_ITEMS = {TRANSLATION: "gls", "lit": "lit", "note": "note", "txt": "txt"}
# What starts the note that holds a tree
TREE_NOTE = "UD tree, "


def flextext(sentences: Sequence[Sentence], language: str, other: str) -> str:
    """`other` is the writing system of the glosses and translations."""
    top = Element("document", version="2")
    for name, part in documents(sentences):
        text = SubElement(top, "interlinear-text")
        _item(text, "title", other, part[0].comment("title") or name)
        _item(text, "title-abbreviation", other, name)
        paragraphs = SubElement(text, "paragraphs")
        for sentence in part:
            if not len(paragraphs) or any(
                line.startswith("# newpar") for line in sentence.comments
            ):
                phrases = SubElement(SubElement(paragraphs, "paragraph"), "phrases")
            _phrase(SubElement(phrases, "phrase"), sentence, name, language, other)
        languages = SubElement(text, "languages")
        SubElement(languages, "language", lang=language, vernacular="true")
        SubElement(languages, "language", lang=other)
    return as_xml(top)


def _phrase(phrase: Element, sentence: Sentence, name: str, language: str, other: str) -> None:
    if speaker := sentence.comment("speaker"):
        phrase.set("speaker", speaker)
    for key, time in zip(("begin", "end"), span_of(sentence) or (), strict=False):
        phrase.set(f"{key}-time-offset", str(time))
    _item(phrase, "txt", language, sentence.text)
    _item(phrase, "segnum", other, (sentence.comment("sent_id") or "").removeprefix(f"{name}-"))
    words = SubElement(phrase, "words")
    for word in analysed(sentence):
        _word(SubElement(words, "word"), word, language, other)
    _item(phrase, "gls", other, sentence.comment(TRANSLATION) or "")
    for key, value in map(split_comment, sentence.comments):
        # The reader keeps a phrase's other items under such names.
        kind, _, code = key.partition("_")
        if kind in _ITEMS and code not in ("", "language"):
            _item(phrase, _ITEMS[kind], code, value)
    # FLEx has no place for a tree.
    rows = (
        f"{number} {t.form} {t.lemma or '_'} {t.upos} {t.feats or '_'} {head + 1} {t.deprel}"
        for number, (t, head) in enumerate(zip(sentence.tokens, sentence.heads, strict=True), 1)
    )
    _item(phrase, "note", other, f"{TREE_NOTE}{status_of(sentence)}: {'; '.join(rows)}")


def _word(element: Element, word: Analysed, language: str, other: str) -> None:
    if is_punctuation(word.form):
        _item(element, "punct", language, word.form)
        return
    _item(element, "txt", language, word.form)
    if word.morphemes:
        status = {"analysisStatus": GUESS} if word.has_drafted_gloss else {}
        morphemes = SubElement(element, "morphemes", status)
        for form, gloss in word.morphemes:
            morph = SubElement(morphemes, "morph")
            _item(morph, "txt", language, form)
            _item(morph, "gls", other, gloss)
    _item(element, "gls", other, word.gloss, word.has_drafted_gloss)
    _item(element, "pos", other, word.tag, word.has_drafted_tag)


def _item(parent: Element, kind: str, code: str, text: str, is_guess: bool = False) -> None:
    if text:
        status = {"analysisStatus": GUESS} if is_guess else {}
        SubElement(parent, "item", {"type": kind, "lang": code} | status).text = text
