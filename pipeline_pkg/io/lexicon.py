"""Minimalist lexicons: an item a line, as in `saw :: =d d= v @ 0.25`."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from math import nan

import numpy as np

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.source import Source
from pipeline_pkg.doc.lexicon import EMPTY, Item, Lexicon, StablerItem
from pipeline_pkg.io.mg_features import check_features, foreign_features, from_stabler
from pipeline_pkg.io.text import read_lines

MIN_WEIGHT, MAX_WEIGHT = 1e-100, 1e100

_COMMENT = re.compile(r"(?:^|\s)#.*", re.DOTALL)
_SETTING = re.compile(r"(start|notation|unknown)\s*:\s*(\S+)", re.IGNORECASE)
_CHOICES = {"notation": ("directional", "stabler"), "unknown": ("none", "classes")}


def words_of(line: str) -> list[str]:
    return unicodedata.normalize("NFC", line).split()


def is_writable(word: str) -> bool:
    return words_of(word) == [word] and word != EMPTY and not word.startswith("#")


def read_lexicon(path: Source) -> Lexicon:
    entries: dict[int, str] = {}
    settings: dict[str, str] = {}
    for number, raw in enumerate(read_lines(path), 1):
        line = " ".join(words_of(_COMMENT.sub("", raw)))
        if "::" not in line and (named := _SETTING.fullmatch(line)):
            with _at(path, number):
                _set(settings, named[1].lower(), named[2])
        elif line:
            entries[number] = line
    lines: dict[Item, int] = {}
    weights, start = [], settings.get("start", "c")
    for number, line in entries.items():
        with _at(path, number):
            item, weight = _entry(line, settings.get("notation") == "stabler")
            if lines.setdefault(item, number) != number:
                raise ValueError(f"{item} is also on line {lines[item]}. Keep one.")
        weights.append(weight)
    for item, problem in foreign_features(list(lines), start):
        raise InputError.at(path, lines[item], problem)
    if not any(item.category == start for item in lines):
        raise InputError(
            f"{path} has no item of the start category {start}. Add one, or name another "
            "category on a line such as `start: s`."
        )
    return Lexicon(list(lines), np.array(weights), start, settings.get("unknown") == "classes")


@contextmanager
def _at(path: Source, line: int) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError.at(path, line, str(error)) from None


def _set(settings: dict[str, str], name: str, value: str) -> None:
    if name in _CHOICES and (value := value.lower()) not in _CHOICES[name]:
        raise ValueError(
            f"`{name}: {value}` is not supported. Write {' or '.join(_CHOICES[name])}."
        )
    if settings.setdefault(name, value) != value:
        raise ValueError(f"an earlier line has `{name}: {settings[name]}`. Keep one.")


def _entry(line: str, is_stabler: bool) -> tuple[Item, float]:
    word, colons, rest = line.rpartition("::")
    text, at, number = rest.partition("@")
    word, features = word.strip(), tuple(text.split())
    if not colons or " " in word or not features:
        raise ValueError(f"{line!r} is not an item. Write one word and its features: the :: =n d")
    check_features(features)
    try:
        weight = float(number) if at else 1.0
    except ValueError:
        weight = nan
    if not MIN_WEIGHT <= weight <= MAX_WEIGHT:
        raise ValueError(
            f"{number.strip()!r} is not a weight. Give a positive number, as in @ 0.25"
        )
    word = "" if word == EMPTY else word
    return StablerItem(word, from_stabler(features)) if is_stabler else Item(word, features), weight


def lexicon_lines(lexicon: Lexicon, comments: Mapping[int, str] | None = None) -> Iterator[str]:
    """Write a lexicon. Each of `comments` goes above the item with its number."""
    yield f"start: {lexicon.start}"
    yield from ["notation: stabler"] * isinstance(lexicon.items[0], StablerItem)
    yield from ["unknown: classes"] * lexicon.has_word_classes
    shares = lexicon.weights / lexicon.totals(lexicon.weights)
    for number, (item, weight) in enumerate(zip(lexicon.items, shares, strict=True)):
        if comments and number in comments:
            yield from ["", *(f"# {line}" for line in comments[number].splitlines())]
        yield f"{item} @ {weight:.6g}"
