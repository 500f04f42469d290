"""A dictionary, from a table or from LIFT, which FLEx and WeSay export."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc import TAGS, fold
from pipeline_pkg.doc.dictionary import Dictionary, Entry
from pipeline_pkg.io.tables import Column, open_table
from pipeline_pkg.io.tag_map import TagMap
from pipeline_pkg.io.text import suffix_of
from pipeline_pkg.io.xml import read_xml, text_in

_COLUMNS = [
    Column(["word", "form", "wordform", "headword", "lexeme", "lexeme form", "lx", "lemma"]),
    Column(["upos", "tag", "pos", "part of speech", "ps", "category", "grammatical info"], False),
    Column(["lemma", "citation form"], False),
    Column(["gloss", "glosses", "ge", "meaning", "translation", "english"], False),
]


class _Sense(NamedTuple):
    word: str
    tag: str
    lemma: str
    gloss: str


def read_dictionary(path: Path, tag_map: Path | None = None) -> Dictionary:
    """Read each single word. Of its senses' lemmas and glosses, one is kept only if they agree."""
    senses, tags_of = defaultdict(list), TagMap(tag_map)
    for sense in _of_lift(path) if suffix_of(path) in (".lift", ".xml") else _of_table(path):
        if len(sense.word.split()) == 1 and any(sense[1:]):
            senses[fold(sense.word)].append(sense)
    dictionary = {}
    for word, found in sorted(senses.items()):
        allowed = [tags_of(sense.tag) for sense in found if sense.tag]
        tags = sorted({tag for tags in allowed for tag in tags}, key=TAGS.index) * all(allowed)
        lemmas, glosses = ({sense[at] for sense in found} - {""} for at in (2, 3))
        dictionary[word] = Entry(tags, *(min(s) if len(s) == 1 else "" for s in (lemmas, glosses)))
    if not dictionary:
        raise InputError(
            f"{path} gives no word a tag, a lemma or a gloss. Give a table with the column word "
            "and any of tag, lemma and gloss, or a .lift file."
        )
    tags_of.report(path)
    return dictionary


def _of_table(path: Path) -> Iterator[_Sense]:
    header, rows = open_table(path, _COLUMNS)
    places = [column.find(header) for column in _COLUMNS]
    for line, cells, problem in rows:
        word, *rest = ("" if at is None else " ".join(cells[at].split()) for at in places)
        if problem or (any(rest) and not word):
            raise InputError.at(path, line, problem or "the row has no word. Give it one.")
        yield _Sense(word, *(cell * (cell != "_") for cell in rest))


def _of_lift(path: Path) -> Iterator[_Sense]:
    lift = read_xml(path, "lift", "a LIFT dictionary")
    languages = Counter(gloss.get("lang") for gloss in lift.iter("gloss") if text_in(gloss))
    language = max(languages, key=languages.__getitem__, default=None)
    for entry in lift.iter("entry"):
        kinds = (
            t.get("value", "") for t in entry.findall("trait") if t.get("name") == "morph-type"
        )
        if entry.get("dateDeleted") or any(kind.endswith("fix") for kind in kinds):
            continue
        cited, units, variants = (
            list(filter(None, map(text_in, entry.findall(f"{part}/form/text"))))
            for part in ("citation", "lexical-unit", "variant")
        )
        senses = [
            (
                next((info.get("value", "") for info in sense.findall("grammatical-info")), ""),
                next((text_in(g) for g in sense.findall("gloss") if g.get("lang") == language), ""),
            )
            for sense in entry.findall("sense")
        ]
        for word in [*cited, *units, *variants]:
            for tag, gloss in senses or [("", "")]:
                yield _Sense(word, tag, (cited or units or [""])[0], gloss)
