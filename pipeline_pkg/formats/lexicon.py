"""Minimalist lexicons: an item a line, as in `saw :: =d d= v @ 0.25`."""

import re
import unicodedata
from collections.abc import Iterator
from math import nan
from pathlib import Path

import numpy as np

from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.lexicon import EMPTY, Item, Kind, Lexicon, split_feature
from pipeline_pkg.formats.text import read_lines

MIN_WEIGHT, MAX_WEIGHT = 1e-100, 1e100

_COMMENT = re.compile(r"(?:^|\s)#.*", re.DOTALL)
_START = re.compile(r"start\s*:\s*(\S+)", re.IGNORECASE)
_NAME = re.compile(r"[^=+\-\u2212\u2013<>][^=]*(?<![<>])")
_ORDER = re.compile(r"([hs][s+]*)?c-*")
_LETTERS = {
    Kind.RIGHT: "s",
    Kind.LEFT: "s",
    Kind.HEAD_BEFORE: "h",
    Kind.HEAD_AFTER: "h",
    Kind.LICENSOR: "+",
    Kind.CATEGORY: "c",
    Kind.LICENSEE: "-",
}


def words_of(line: str) -> list[str]:
    return unicodedata.normalize("NFC", line).split()


def read_lexicon(path: Path) -> Lexicon:
    lines: dict[Item, int] = {}
    weights, start = [], None
    for number, raw in enumerate(read_lines(path), 1):
        line = " ".join(words_of(_COMMENT.sub("", raw)))
        try:
            if "::" not in line and (named := _START.fullmatch(line)):
                if start not in (None, named[1]):
                    raise ValueError(f"the start category is already {start}. Keep one.")
                start = named[1]
            elif line:
                item, weight = _entry(line)
                if lines.setdefault(item, number) != number:
                    raise ValueError(f"{item} is also on line {lines[item]}. Keep one.")
                weights.append(weight)
        except ValueError as error:
            raise InputError.at(path, number, str(error)) from None
    start = start or "c"
    if not any(item.category == start for item in lines):
        raise InputError(
            f"{path} has no item of the start category {start}. Add one, or name another "
            "category on a line such as `start: s`."
        )
    return Lexicon(list(lines), np.array(weights), start)


def _entry(line: str) -> tuple[Item, float]:
    word, colons, rest = line.rpartition("::")
    text, at, number = rest.partition("@")
    word, features = word.strip(), tuple(text.split())
    if not colons or " " in word or not features:
        raise ValueError(f"{line!r} is not an item. Write one word and its features: the :: =n d")
    for feature in features:
        if not _NAME.fullmatch(split_feature(feature)[1]):
            raise ValueError(f"{feature!r} is not a feature. Write x, =x, x=, =>x, <=x, +x or -x.")
    if not _ORDER.fullmatch("".join(_LETTERS[split_feature(f)[0]] for f in features)):
        raise ValueError(
            f"the features {' '.join(features)!r} are out of order. Give any selectors and "
            "licensors (a selector first, and =>x or <=x only there), then one category, then any "
            "licensees."
        )
    try:
        weight = float(number) if at else 1.0
    except ValueError:
        weight = nan
    if not MIN_WEIGHT <= weight <= MAX_WEIGHT:
        raise ValueError(
            f"{number.strip()!r} is not a weight. Give a positive number, as in @ 0.25"
        )
    return Item("" if word == EMPTY else word, features), weight


def lexicon_lines(lexicon: Lexicon) -> Iterator[str]:
    yield f"start: {lexicon.start}"
    shares = lexicon.weights / lexicon.totals(lexicon.weights)
    for item, weight in zip(lexicon.items, shares, strict=True):
        yield f"{item} @ {weight:.6g}"
