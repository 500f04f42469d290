"""Sentences end to end, as arrays."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipeline_pkg.doc.words import fold, unescape

Array = NDArray[Any]
Key = TypeVar("Key", bound=Hashable)

# Ways to group words by their spelling. Rare and unseen words borrow from their groups.
SPELLINGS: dict[str, Callable[[str], str]] = {
    "word": lambda word: word,
    "suffix1": lambda word: word[-1:],
    "suffix2": lambda word: word[-2:],
    "suffix3": lambda word: word[-3:],
    "prefix1": lambda word: word[:1],
    "prefix2": lambda word: word[:2],
    "stem": lambda word: word[: max(2, min(5, len(word) - 1))],
}


class Text:
    """A text. `is_mark` and `sizes` run over its distinct `words`, and other arrays over tokens."""

    def __init__(self, sentences: Sequence[Sequence[str]]) -> None:
        typed, written = numbered(chain.from_iterable(sentences))
        forms = list(map(unescape, written))
        folded, words = numbered(re.sub(r"\d", "0", fold(form.strip())) for form in forms)
        self.words, self.ids = list(words), folded[typed]
        self.is_mark = np.array([all(unicodedata.category(c)[0] in "PS" for c in w) for w in words])
        self.sizes = np.array([max(len(word), 1) for word in words], float)

        self.lengths = np.array([len(sentence) for sentence in sentences])
        starts = self.lengths.cumsum() - self.lengths
        self.sentence = np.repeat(np.arange(len(sentences)), self.lengths)
        self.position = np.arange(len(typed)) - starts[self.sentence]
        self.length = self.lengths[self.sentence]
        spoken = np.where(self.is_mark[self.ids], np.nan, self.position)
        self.opens = self.position == np.fmin.reduceat(spoken, starts)[self.sentence]
        self.closes = self.position == np.fmax.reduceat(spoken, starts)[self.sentence]
        self.is_capital = np.array([form[:1].isupper() for form in forms])[typed] & ~self.opens

    def near(self, values: Array, offset: int, edge: int) -> Array:
        """Give each token its neighbour's value, or `edge` where the sentence ends first."""
        inside = (self.position + offset >= 0) & (self.position + offset < self.length)
        return np.where(inside, np.roll(values, -offset), edge)

    def places(self) -> list[Array]:
        return [self.opens, self.closes, (self.position + 0.5) / self.length, self.is_capital]


def numbered(items: Iterable[Key]) -> tuple[Array, dict[Key, int]]:
    """Number items in order of first appearance, so that their spelling plays no part."""
    index: dict[Key, int] = {}
    return np.array([index.setdefault(item, len(index)) for item in items]), index


def ranks(counts: Array) -> Array:
    return np.argsort(np.argsort(-counts, kind="stable"))


def totals(groups: Array, rows: Array, size: int | None = None) -> Array:
    """Sum the rows of each group."""
    members = np.ones(len(groups), np.float32), (groups, np.arange(len(groups)))
    return sparse.csr_array(members, (size or groups.max() + 1, len(groups))) @ rows


def pair_codes(text: Text, groups: Array, size: int) -> tuple[Array, Array]:
    """Number each token's pair with the one before it, and with the one after.

    Groups count up to `size`, which stands for an unseen one. The next number is a sentence's edge.
    """
    before, after = (text.near(groups, offset, size + 1) for offset in (-1, 1))
    return before * (size + 2) + groups, groups * (size + 2) + after
