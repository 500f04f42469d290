"""CLDF's table of examples, and any other table that has glosses."""

import re
from collections.abc import Sequence

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc import fold
from pipeline_pkg.doc.evidence import TRANSLATION
from pipeline_pkg.io.interlinear import Interlinear, Word, grouped, with_glosses
from pipeline_pkg.io.records import Broken, Found, Request, ambiguous, comment_key
from pipeline_pkg.io.tables import HEADER_WITHIN, Column, NoHeaderError, clean_id, open_table
from pipeline_pkg.io.text import suffix_of

SUFFIXES, DESCRIPTION = (), "CLDF's table of examples"
# Each role's column in CLDF, and then its other usual names
_NAMES = {
    "text": ("Primary_Text", "text", "sentence", "transcription"),
    "morphemes": ("Analyzed_Word", "morphemes", "segmentation"),
    "gloss": ("gloss", "glosses"),
    "tag": ("Part_Of_Speech", "pos"),
    TRANSLATION: ("Translated_Text", "translation"),
    "id": ("id", "sent_id", "sentence_id"),
    "speaker": ("Speaker_ID", "speaker"),
    "language": ("Language_ID",),
}


def read(request: Request) -> Found:
    if suffix_of(request.path) == ".json":
        raise InputError(
            f"{request.path} is metadata. Give its table of examples, such as examples.csv."
        )
    columns = _columns(request)
    header, found = open_table(request.path, [columns["text"]])
    places = {role: column.find(header) for role, column in columns.items()}
    for role in (role for role in request.tiers if role in places and role != "language"):
        if places[role] is None:
            problem = f"has no column {request.tiers[role]}"
            raise InputError(ambiguous(request, problem, "columns", header, role))
    rows, maker = list(found), Interlinear(request)
    language = _language(
        request, [row[at] for _, row, _ in rows if (at := places["language"]) is not None]
    )
    for line, row, problem in rows:
        cells = {role: "" if at is None else row[at] for role, at in places.items()}
        if problem or not (cells["text"] or cells["morphemes"]):
            yield Broken(f"line {line}", problem or "the row has no text. Give it one.")
        elif fold(cells["language"]) in ("", language):
            words = _words(cells)
            comments = {"sent_id": clean_id(cells["id"]), "speaker": cells["speaker"]}
            comments |= {
                comment_key(header[at]) or f"column_{at + 1}": cell
                for at, cell in enumerate(row)
                if at not in places.values()
            }
            comments |= {TRANSLATION: cells[TRANSLATION]} if cells[TRANSLATION] else {}
            is_lost = cells["gloss"] and not any(word.gloss for word in words)
            comments |= {"gloss": " ".join(_items(cells["gloss"]))} if is_lost else {}
            yield from maker.sentences(cells["text"], words, line, **comments)
    maker.report()


def is_interlinear(request: Request) -> bool:
    """Say whether a table is CLDF's, or has glosses, or has had its tiers named."""
    try:
        header = [] if request.tiers else open_table(request.path, [_columns(request)["text"]])[0]
    except NoHeaderError:
        return False
    return (
        bool(request.tiers) or Column(["Primary_Text", *_NAMES["gloss"]]).find(header) is not None
    )


def resembles(top: Sequence[str], request: Request) -> bool:
    return any(re.search(r'(^|[,;\t])"?Primary_Text"?[,;\t]', line) for line in top[:HEADER_WITHIN])


def _columns(request: Request) -> dict[str, Column]:
    named = {"text": request.names.get("caption")} | dict(request.tiers) | {"language": None}
    return {
        role: Column([name] if (name := named.get(role)) else names)
        for role, names in _NAMES.items()
    }


def _language(request: Request, cells: list[str]) -> str:
    found = {fold(cell): cell for cell in dict.fromkeys(cells) if cell}
    named = request.tiers.get("language")
    if len(found) > 1 if named is None else fold(named) not in found:
        problem = f"has nothing in {named}" if named else "has examples in several languages"
        raise InputError(ambiguous(request, problem, "languages", [*found.values()], "language"))
    return fold(named) if named else "".join(found)


def _words(cells: dict[str, str]) -> list[Word]:
    morphemes, glosses, tags = (_items(cells[role]) for role in ("morphemes", "gloss", "tag"))
    if not morphemes:
        return (with_glosses(cells["text"].split(), glosses) or []) if glosses else []
    columns = (
        items if len(items) == len(morphemes) else [""] * len(morphemes)
        for items in (glosses, tags)
    )
    return grouped(map(Word, morphemes, morphemes, *columns))


def _items(cell: str) -> list[str]:
    """The separator is a tab, which some writers spell out, and people type as spaces."""
    items = re.split(r"\t|\\t", cell)
    return [item.strip() for item in items] if items[1:] else cell.split()
