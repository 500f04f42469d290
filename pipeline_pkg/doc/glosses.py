"""A gloss as the Leipzig Glossing Rules write it: lexical words, and labels such as PL or 3SG."""

import csv
import re
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple


class Label(NamedTuple):
    """A row of leipzig.tsv. Networks number the labels by that file, so new ones go at its end."""

    label: str
    also: str  # other spellings
    word: str  # an English word with the same job, for a gloss that has no lexical part
    features: str  # in UD's notation
    is_word: str  # set if, in small letters, it may be an English word


with files(__package__).joinpath("leipzig.tsv").open(encoding="utf-8") as _file:
    LABELS = [Label(**row) for row in csv.DictReader(_file, delimiter="\t")]

_NAMED = {name: row for row in LABELS for name in [row.label, *row.also.split()]}
_PLURAL_PRONOUNS = {"1": "we", "2": "you", "3": "they"}
_BOUNDARY = re.compile(r"[-=.\\:~<>\[\](){}/,;+*?\s]+")
_PIECE = re.compile(r"[-=~]*[^-=~]+(?:[-=~]+$)?")
# The lexical words that stand for a token, at most
_MOST_WORDS = 3


class Gloss(NamedTuple):
    words: list[str]
    labels: list[Label]
    unknown: int  # how many labels are not in the table

    @property
    def plain(self) -> str:
        """It as ordinary words: `dog-PL` is "dog", `LOC` is "in" and `3PL` is "they"."""
        if self.words:
            return " ".join(self.words[:_MOST_WORDS])
        names = [row.label for row in self.labels]
        # A person beside a tense is agreement. Beside a case or a possessor, it is a pronoun.
        is_verbal = any(re.match("Tense|Aspect|Mood", row.features) for row in self.labels)
        if not (is_verbal or "COP" in names):
            for person in (name for name in names if name in _PLURAL_PRONOUNS):
                is_plural = "PL" in names or "DU" in names
                return _PLURAL_PRONOUNS[person] if is_plural else _NAMED[person].word
        rows = sorted(self.labels, key=lambda row: row.features.startswith(("Person", "Number")))
        return next((row.word for row in rows if row.word), "so")


def pieces_of(text: str) -> list[str]:
    """Cut a word's morphemes, or its gloss, before each boundary."""
    return _PIECE.findall(text)


@lru_cache(2**16)
def parse_gloss(text: str) -> Gloss:
    pieces = [piece for piece in _BOUNDARY.split(text) if any(map(str.isalnum, piece))]
    words, labels, unknown = [], [], 0
    for place, piece in enumerate(pieces):
        # A loan may be marked, as in SPA_already.
        piece = re.sub(r"^[A-Z]{2,}_(?=[a-z])", "", piece)
        if not _is_label(piece, place, len(pieces)):
            words.append(piece.replace("_", " "))
            continue
        names = re.findall(r"\d+|[A-Z]+", re.sub(r"(?<=\d)([SPD])$", _number, piece.upper()))
        labels += [_NAMED[name] for name in names if name in _NAMED]
        unknown += any(name not in _NAMED for name in names) or not names
    if labels and text.islower() and words[1:]:
        # Where labels are in small letters, only its length tells the stem from an unknown one.
        words, unknown = [max(words, key=len)], unknown + len(words) - 1
    return Gloss(words, labels, unknown)


def _is_label(piece: str, place: int, count: int) -> bool:
    if piece.isdecimal():
        return count > 1 or piece in _PLURAL_PRONOUNS
    if piece.isupper() or any(map(str.isdigit, piece)):
        return piece != "I" or place > 0
    row = _NAMED.get(piece.upper())
    if piece[0].isupper():
        return place > 0 or bool(row and not row.is_word)
    return bool(row and not row.is_word and (len(piece) > 1 or count > 1))


def _number(match: re.Match[str]) -> str:
    return {"S": "SG", "P": "PL", "D": "DU"}[match[1]]
