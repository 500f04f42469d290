"""A hidden Markov model of a text's word classes, and of where it pauses.

A pause is a sentence's edge, or a mark of punctuation. The model tells where else one could stand.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, zip_longest
from pathlib import Path

import numpy as np
import pyarrow.compute as pc
import regex

from pipeline_pkg.charts.hmm import filtered
from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.words import normalise
from pipeline_pkg.grammar.priors.pausing import Pausing
from pipeline_pkg.grammar.priors.statistics import Array, ramp
from pipeline_pkg.store.lexicon import PAUSES

PAUSE = ""
# What the keys of rare words start with
SHAPES = _LOWER, _UPPER = "<x>", "<X>"
# These join words, more than they part them.
_JOINER = regex.compile(r"[\p{Hyphen}/'\u2019]")
# Added to each word's counts, in the states' own proportions, and to each pair of states'
_WORD_PRIOR, _PAIR_PRIOR = 1.0, 0.05
# A log ratio counts for no more than this.
_LEAST, _MOST = -4, 2
# The shares of the text from which a word starts to count as a function word, and does so wholly
_FUNCTION_SHARES = 4e-4, 3e-3
_FLAGS = "head_initial", "reads_punctuation"


def stretches_of(sentences: Sequence[Sentence], reads_punctuation: bool) -> Iterator[Sequence[str]]:
    """Yield the words between one pause and the next."""
    for sentence in sentences:
        words, forms, cuts = sentence.words, sentence.forms, []
        if reads_punctuation and len(forms) > len(words):
            gaps = (forms[before + 1 : after] for before, after in pairwise(sentence.positions))
            cuts = [at for at, gap in enumerate(gaps, 1) if not all(map(_JOINER.fullmatch, gap))]
        yield from (words[start:end] for start, end in pairwise([0, *cuts, len(words)]))


def keys_of(word: str) -> tuple[str, str, str]:
    """Return what stands for a word: itself, or else its ending, or else its case."""
    plain, shape = normalise(word), _UPPER if word[:1].isupper() else _LOWER
    return plain, shape + plain[-2 if len(plain) > 3 else -1 :], shape


@dataclass(frozen=True)
class Pauses:
    """Expected counts. The first key and the first state are the pause."""

    keys: list[str]
    emitted: Array  # [key, state]
    pairs: Array  # [state, the next state]
    head_initial: bool
    reads_punctuation: bool

    def ids(self, sentences: Sequence[Sentence]) -> Array:
        """Return the keys' numbers, with a pause at each end of each stretch."""
        ids, known = [0], self._ids
        for stretch in stretches_of(sentences, self.reads_punctuation):
            ids += [next(known[key] for key in keys_of(word) if key in known) for word in stretch]
            ids.append(0)
        return np.array(ids)

    def sweeps(self, ids: Array) -> tuple[Array, Array]:
        """Return P(state | the words up to here), and P(the words from here on | state) scaled."""
        ahead = filtered(self.transition.T.copy(), self._emission, ids[::-1].copy())[::-1]
        return filtered(self.transition, self._emission, ids), ahead

    def pausing(self, sentences: Sequence[Sentence]) -> Pausing:
        """Read sentences of one length, head first."""
        ids, shares = self.ids(sentences), self.shares
        at, spoken = np.flatnonzero(ids).reshape(len(sentences), -1), 1 - shares[0]
        behind, ahead = self.sweeps(ids)
        expected, ahead = behind @ self.transition, ahead / (ahead @ shares)[:, None]
        is_pause = np.column_stack([ids[at - 1] == 0, np.ones(len(at), bool)])
        mutual = np.log((expected[at - 1] * ahead[at]).sum(-1) * spoken)
        found = Pausing(
            opens=np.log(ahead[at] @ self.transition[0] * spoken).clip(_LEAST, _MOST),
            closes=np.log(expected[at, 0] / shares[0] * spoken).clip(_LEAST, _MOST),
            function=ramp(np.log(self.frequencies[ids[at]] + 1e-9), *np.log(_FUNCTION_SHARES)),
            is_pause=is_pause,
            cohesion=np.where(is_pause, -1, np.pad(mutual, [(0, 0), (0, 1)])),
        )
        return found if self.head_initial else found.mirrored()

    def counted(self, ids: Array) -> tuple[Array, Array]:
        """Return the next round of EM's `emitted` and `pairs`."""
        behind, ahead = self.sweeps(ids)
        states = behind[:-1] * (ahead[1:] @ self.transition.T)
        totals = states.sum(1, keepdims=True)
        emitted = [np.bincount(ids[:-1], column, len(self.keys)) for column in (states / totals).T]
        return np.stack(emitted, 1), (behind[:-1] / totals).T @ ahead[1:] * self.transition

    @cached_property
    def transition(self) -> Array:
        pairs = self.pairs + _PAIR_PRIOR
        return (pairs / pairs.sum(1, keepdims=True)).astype(np.float32)

    @cached_property
    def shares(self) -> Array:
        """Each state's share of the text."""
        counts = (self.pairs + _PAIR_PRIOR).sum(1)
        return counts / counts.sum()

    @cached_property
    def frequencies(self) -> Array:
        """Each key's share of the words, with 0 for those that stand for rare ones."""
        counts = self.emitted.sum(1)
        return counts * [not key.startswith(SHAPES) for key in self.keys] / counts[1:].sum()

    @cached_property
    def _emission(self) -> Array:
        counts = self.emitted + _WORD_PRIOR * self.shares
        counts[0, 1:] = counts[1:, 0] = 0
        return (counts / counts.sum(0)).astype(np.float32)

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {key: index for index, key in enumerate(self.keys) if index}


def mean_pausing(models: Sequence[Pauses], sentences: Sequence[Sentence]) -> Pausing:
    """Average some models, as EM ends somewhere else from each start."""
    each = [model.pausing(sentences) for model in models]
    means = {
        name: np.mean([getattr(text, name) for text in each], 0)
        for name in ("opens", "closes", "cohesion")
    }
    return each[0]._replace(**means)


def write_pauses(path: Path, models: Sequence[Pauses]) -> None:
    rows = (
        {"model": number, "word": key, "counts": counts} | {f: getattr(model, f) for f in _FLAGS}
        for number, model in enumerate(models)
        for key, counts in zip_longest(model.keys, [*model.emitted, *model.pairs])
    )
    PAUSES.write(path, rows)


def read_pauses(path: Path) -> list[Pauses]:
    table, models = PAUSES.table(path), []
    for number in table["model"].unique():
        rows = table.filter(pc.equal(table["model"], number))
        keys, counts = rows["word"].drop_null().to_pylist(), np.stack(rows["counts"].to_numpy())
        flags = (rows[name][0].as_py() for name in _FLAGS)
        models.append(Pauses(keys, counts[: len(keys)], counts[len(keys) :], *flags))
    return models


def common_keys(words: Counter[str], least: tuple[int, int], most: int) -> list[str]:
    """Return the words, and the rarer words' endings, that are seen at least so often."""
    plain, endings = Counter[str](), Counter[str]()
    for word, count in words.items():
        plain[normalise(word)] += count
    kept = {word for word, count in plain.most_common(most) if count >= least[0]}
    for word, count in words.items():
        endings[keys_of(word)[1]] += count * (normalise(word) not in kept)
    kept |= {ending for ending, count in endings.items() if count >= least[1]}
    # The order in which they were met would spell out the text.
    return [PAUSE, *sorted(kept | {*SHAPES})]
