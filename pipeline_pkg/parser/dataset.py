"""Sentences as the networks take them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from pipeline_pkg.alignment.links import soft_links
from pipeline_pkg.doc import TAGS, Sentence, fold
from pipeline_pkg.doc.words import in_sentence_case
from pipeline_pkg.parser.parts import features
from pipeline_pkg.parser.statistics.features import Lookup, look_up
from pipeline_pkg.parser.statistics.feedback import pooled_tags
from pipeline_pkg.parser.statistics.tables import Tables
from pipeline_pkg.parser.statistics.text import Array

# A batch's limit, in pairs of tokens
_PAIRS = 2**16
_NO_CENTRE = np.zeros(0)
# The table of parser/holding.py
HELD_TAGS = "held_tags"


class Dataset:
    """Sentences, none of them empty, with the statistics and the mean encoding of their text."""

    def __init__(
        self, sentences: Sequence[Sentence], tables: Tables, centre: Array = _NO_CENTRE
    ) -> None:
        self.sentences, self.tables, self.centre = sentences, tables, centre
        self.lengths = np.array([len(sentence.tokens) for sentence in sentences])
        self._arrays: dict[str, Array] = {}

    @cached_property
    def lookup(self) -> Lookup:
        return look_up(self.tables, [in_sentence_case(s.forms) for s in self.sentences])

    @cached_property
    def known_tags(self) -> Array:
        """[token, tag]: whether the user allows it. A token with none is open."""
        allowed = np.zeros((self.lengths.sum(), len(TAGS)), bool)
        for sentence, start in zip(
            self.sentences, self.lengths.cumsum() - self.lengths, strict=True
        ):
            for token, tags in enumerate(
                sentence.evidence.tags if sentence.evidence else (), start
            ):
                if tags:
                    allowed[token, list(map(TAGS.index, tags))] = True
        return allowed

    @property
    def tag_odds(self) -> Array:
        """[token, tag]: what is added to the networks' log scores, for what the user has said."""
        allowed = self.known_tags
        odds = np.where(allowed.any(-1, keepdims=True) & ~allowed, -np.inf, 0).astype(np.float32)
        if held := self.tables.get(HELD_TAGS):
            odds += held.values[held.find(fold(f) for s in self.sentences for f in s.forms)]
        return odds

    @cached_property
    def links(self) -> list[Array | None]:
        """Each translated sentence's [token, word], aligned with what self-training has found."""
        if not any(s.evidence and s.evidence.translation for s in self.sentences):
            return [None] * len(self.sentences)
        tags = np.split(pooled_tags(self.tables, self.lookup.rows), self.lengths.cumsum()[:-1])
        return list(map(soft_links, self.sentences, tags))

    def arrays(self, names: Iterable[str]) -> dict[str, Array]:
        """Return some features, each with a row for each token of the sentences end to end."""
        for name in (names := list(names)):
            if name not in self._arrays:
                self._arrays[name] = features()[name].extract(self)
        return {name: self._arrays[name] for name in names}

    def bare(self) -> "Dataset":
        """Return it as it would be with words alone, after all that self-training has found."""
        return Dataset(
            [s._replace(evidence=None) for s in self.sentences], self.tables, self.centre
        )

    def use(self, tables: Tables) -> None:
        """Read tables to which self-training has added."""
        self.tables = tables
        self.__dict__.pop("links", None)
        for name in ("statistics", "translation", "equivalents"):
            self._arrays.pop(name, None)

    def batches(self) -> Iterator[Array]:
        """Yield the indices of sentences of one length."""
        for length in np.unique(self.lengths):
            same = np.flatnonzero(self.lengths == length)
            yield from np.array_split(same, -(-len(same) // max(_PAIRS // length**2, 1)))


def tokens_of(lengths: Array, batch: Array) -> Array:
    """Return the [batch, token] rows of some sentences. A shorter one starts again, as padding."""
    sizes = lengths[batch, None]
    return (lengths.cumsum() - lengths)[batch, None] + np.arange(sizes.max()) % sizes


def inputs_at(arrays: Mapping[str, Array], tokens: Array) -> dict[str, Tensor]:
    return {name: torch.from_numpy(array[tokens]).float() for name, array in arrays.items()}


def mean_encoding(sentences: Iterable[Sentence]) -> Array:
    """Return a text's centre, which is empty if it has no vectors."""
    total, count = np.zeros(0, np.float32), 0
    for sentence in sentences:
        if sentence.encoding is not None:
            sums = sentence.encoding.reshape(len(sentence.tokens), -1).sum(0, np.float32)
            total, count = total + sums if count else sums, count + len(sentence.tokens)
    return total / max(count, 1)
