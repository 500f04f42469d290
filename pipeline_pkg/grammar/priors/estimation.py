"""Word traits from their distribution. No word is named, and no tag or tree is read.

The thresholds were set on English captions, by reading the word lists that they give.
"""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from pipeline_pkg.doc.vectors import COMMON_WORDS, Matrix
from pipeline_pkg.doc.words import normalise
from pipeline_pkg.grammar.priors.statistics import Array, Statistics, Traits, ramp

NEIGHBOURS = 11
_ENDINGS_WEIGHT = 2
_TINY = 1e-9

log = logging.getLogger(__name__)


def is_head_initial(sentences: Iterable[Sequence[str]], direction: str = "auto") -> bool:
    """Say where heads stand. Unless told, compare the entropy of first words and last words.

    Function words stand at the edge with less of it (Gervain et al. 2008), and so do heads. In many
    head-final languages they are suffixes, so the entropy of the endings counts too.
    """

    def entropy(items: Iterable[str]) -> float:
        counts = np.array(list(Counter(items).values()))
        return float(-counts @ np.log2(counts / counts.sum()) / counts.sum())

    edges = [(normalise(words[0]), normalise(words[-1])) for words in sentences if words]
    first, last = (
        entropy(words) + _ENDINGS_WEIGHT * entropy(word[-2:] for word in words)
        for words in zip(*edges, strict=True)
    )
    estimated = "initial" if first <= last else "final"
    used = estimated if direction == "auto" else direction
    log.info("Entropy of first words and their endings: %.2f; of last ones: %.2f", first, last)
    log.info("Head direction: estimated head-%s, using head-%s", estimated, used)
    return used == "initial"


class _Text:
    """The captions end to end, read head first, with ways to average over each word's tokens."""

    def __init__(self, ids: Array, lengths: Array, vectors: Matrix) -> None:
        self.ids, self.edge = ids, len(vectors)
        self.opening = np.repeat(lengths.cumsum() - lengths, lengths)
        self.position = np.arange(len(ids)) - self.opening
        self.before = np.where(self.position == 0, self.edge, np.roll(ids, 1))
        self.after = np.where(np.roll(self.position, -1) == 0, self.edge, np.roll(ids, -1))
        self.counts = self.total(np.ones(len(ids)))
        blocks = np.array_split(vectors, len(vectors) // 1000 + 1)
        self.neighbours = np.concatenate(
            [np.argsort(-block @ vectors[:COMMON_WORDS].T)[:, :NEIGHBOURS] for block in blocks]
        )

    def total(self, by_token: Array) -> Array:
        return np.bincount(self.ids, by_token, self.edge)

    def ratio(self, above: Array, below: Array, prior: float) -> Array:
        """Divide two totals, with `prior` observations borrowed from similar words."""
        near = self.neighbours
        share = np.minimum(1, prior / (below[near] + _TINY))
        borrowed = (above[near] * share).sum(1) / ((below[near] * share).sum(1) + _TINY)
        return (above + prior * borrowed) / (below + prior)

    def beside(self, side: Array, trait: Array, prior: float) -> Array:
        """Return the mean trait of the word on one side of each word."""
        return self.ratio(self.total(np.append(trait, 0)[side]), self.counts, prior)

    def edge_affinity(self, side: Array) -> Array:
        chance = np.mean(side == self.edge)
        rate = (self.total(side == self.edge) + chance) / (self.counts + 1)
        return rate / (rate + chance / 3)

    def lift_after(self, trait: Array) -> Array:
        """Return how often each word has the trait earlier in its caption, over chance there."""
        running = np.append(0, trait[self.ids].cumsum())
        earlier = np.minimum(1, running[:-1] - running[self.opening])
        chance = np.bincount(self.position, earlier) / np.bincount(self.position)
        return self.ratio(self.total(earlier), self.total(chance[self.position]), 3)

    def commonest_share(self) -> Array:
        """Return the share of each word's tokens that follow its commonest predecessor."""
        pairs, counts = np.unique(self.ids * (self.edge + 1) + self.before, return_counts=True)
        most = np.zeros(self.edge)
        np.maximum.at(most, pairs // (self.edge + 1), counts)
        return most / (self.counts + 5)

    def swap_rate(self) -> Array:
        """Return how often `x word y` is matched by `y word x` somewhere in the corpus."""
        sides = np.stack([self.before, self.after])
        usable = ((sides > 0) & (sides < self.edge)).all(0) & (self.before != self.after)
        shape = (self.edge,) * 3
        triples = np.unique(np.ravel_multi_index((self.ids[usable], *sides[:, usable]), shape))
        word, left, right = np.unravel_index(triples, shape)
        swapped = np.isin(np.ravel_multi_index((word, right, left), shape), triples)
        return np.bincount(word, swapped, self.edge) / (np.bincount(word, None, self.edge) + 1000)


def estimate(
    ids: Array, lengths: Array, ratings: Array, vectors: Matrix, head_initial: bool
) -> Statistics:
    """Estimate the traits. `ids` and `ratings` run over all tokens, and vectors have length 1."""
    if not head_initial:
        ids, lengths, ratings = ids[::-1], lengths[::-1], ratings[::-1]
    return Statistics(head_initial, _traits(_Text(ids, lengths, vectors), ratings))


def _traits(text: _Text, ratings: Array) -> Traits:
    end = text.edge_affinity(text.after)
    if ratings.any():
        concreteness = text.ratio(text.total(ratings), text.total(ratings > 0), 1)
    else:
        # Words that end captions are mostly nouns, which is much of what the ratings tell.
        concreteness = 0.3 + 0.65 * ramp(end, 0, 0.5)
    start = text.edge_affinity(text.before)
    # The second half of a compound also follows nouns, but mostly the same one.
    follows_nouns = ramp(text.beside(text.before, concreteness, 3), 0.55, 0.7)
    linker = follows_nouns * ramp(end, 0.8, 0.5) * ramp(text.commonest_share(), 0.45, 0.25)

    swaps = text.swap_rate() * linker
    conjunction = ramp(swaps / max(swaps.max(), 0.02), 0.4, 0.8)

    # The chief auxiliary is the common, abstract linker that other linkers follow.
    fitness = text.counts * linker * text.beside(text.after, linker, 3) ** 2 * (1 - concreteness)
    auxiliary = (np.arange(text.edge) == fitness.argmax()) * float(fitness.max() > 0)
    # The others take the same words after them, and do not share a caption with it.
    selected = ramp(text.beside(text.before, auxiliary, 20), 0, 0.08)
    alike = ramp(text.beside(text.after, selected, 20), 0.25, 0.4)
    exclusive = ramp(text.lift_after(auxiliary), 0.6, 0.3)
    auxiliary = np.maximum(auxiliary, alike * exclusive * ramp(concreteness, 0.6, 0.5))

    participle = ramp(text.beside(text.before, auxiliary, 20), 0.05, 0.12)
    # A caption has one finite verb at most, so none comes after an auxiliary.
    finite = ramp(text.lift_after(auxiliary), 0.7, 0.45) * linker * (1 - participle)
    finite = np.maximum(auxiliary, finite) * (1 - conjunction)
    after_verb = text.beside(text.before, np.maximum(participle, finite), 20)
    opens_phrase = ramp(text.beside(text.after, start, 3), 0.35, 0.5)
    linker = np.maximum(linker, opens_phrase * ramp(start, 0.4, 0.2) * ramp(end, 0.9, 0.7))
    return Traits(
        concreteness=concreteness,
        end=end,
        linker=linker,
        auxiliary=auxiliary,
        participle=participle,
        finite=finite,
        conjunction=conjunction,
        adverbial=ramp(after_verb, 0.03, 0.25),
    )
