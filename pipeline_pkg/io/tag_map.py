"""A linguist's own parts of speech, such as `n` and `vt`, as universal tags."""

import logging
import re
from collections import Counter
from pathlib import Path

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc import TAGS
from pipeline_pkg.io.tables import Column, read_table

log = logging.getLogger(__name__)

USUAL = Path(__file__).with_name("usual_tags.tsv")
_COLUMNS = [
    Column(["tag", "own", "xpos", "pos", "from"]),
    Column(["upos", "universal", "ud", "to"]),
]
_NAMED = 12


class TagMap:
    """The universal tags themselves, the usual abbreviations, and over those a user's table."""

    def __init__(self, path: Path | None = None) -> None:
        self._tags = {_key(tag): [tag] for tag in TAGS} | _read(USUAL)
        self._tags |= _read(path) if path else {}
        self._unknown: Counter[str] = Counter()

    def __call__(self, name: str) -> list[str]:
        """Return the tags that a name, or a list such as `n, v`, allows. None means any."""
        names = [name] if _key(name) in self._tags else re.split(r"[,;/|]", name)
        names = [name.strip() for name in names if _key(name)]
        self._unknown.update(name for name in names if _key(name) not in self._tags)
        found = [self._tags.get(_key(name), []) for name in names]
        return sorted({tag for tags in found for tag in tags}, key=TAGS.index) * all(found)

    def report(self, path: Path) -> None:
        if self._unknown:
            names = ", ".join(repr(name) for name, _ in self._unknown.most_common(_NAMED))
            log.warning(
                "%s has parts of speech with no universal tag, so the parser chooses one: %s%s. "
                "To map them, give --tag-map a table with the columns tag and upos.",
                *(path, names, " and more" * (len(self._unknown) > _NAMED)),
            )


def _read(path: Path) -> dict[str, list[str]]:
    found = {}
    for line, (name, cell) in read_table(path, _COLUMNS):
        found[_key(name)] = tags = re.findall(r"[^\s,;/|_]+", cell.upper())
        if odd := [tag for tag in tags if tag not in TAGS]:
            remedy = f"Write one or more of {' '.join(TAGS)}, or nothing."
            raise InputError.at(path, line, f"{odd[0]!r} is not a universal tag. {remedy}")
    return found


def _key(name: str) -> str:
    return " ".join(name.casefold().split()).strip("._*? ")
