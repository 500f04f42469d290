"""Generated captions in a source's language, as no source treebank has any.

A caption is a short clause or noun phrase about a few things. Its commonest nouns and verbs are as
frequent as function words, which misleads a network that has only met running text. The captions
mean nothing, but have their source's function words, agreement and order.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from itertools import accumulate
from math import prod
from random import Random
from typing import Any, TypeVar

from pipeline_pkg.doc.tree import ROOT
from pipeline_pkg.parser.pretrain.phrasebook import (
    HELPED,
    PARTICIPLE,
    SIMPLE,
    Pattern,
    Phrasebook,
    Slot,
)
from pipeline_pkg.parser.pretrain.trees import Node, Tree

Item = TypeVar("Item")

# The range of each factor by which a corpus favours the patterns that have such a dependent
_FAVOUR = {
    "det": (1, 7),
    "case": (2, 8),
    "cc": (4, 12),
    "nummod": (0.5, 4),
    "mark": (0.1, 1),
    "aux": (0.02, 0.1),
    "obl": (2, 6),
    "obj": (0.7, 2),
    "amod": (0.6, 2.5),
    "compound": (0.5, 2),
    "nmod": (0.7, 2.5),
    "conj": (0.5, 1.8),
    "acl": (0.2, 1.2),
    "advmod": (0.05, 0.5),
    "advcl": (0.2, 1.5),
    "xcomp": (0.1, 0.5),
}
# How strongly it prefers some such function words to others
_PARTIALITY = {"det": 1, "case": 0.7, "aux": 2}
_LENGTHS, _FEWEST_WORDS, _PATTERNS = range(3, 28), 10, 200


def captions(book: Phrasebook, tokens: float, random: Random) -> list[Tree]:
    """Return about so many tokens, or none if the source has too few subjects."""
    writer, written = _Writer(book, random), []
    for _ in range(int(tokens) if len(book.words[writer.subject]) >= _FEWEST_WORDS else 0):
        if len(tree := writer.caption()) in _LENGTHS:
            written.append(tree)
            if (tokens := tokens - len(tree)) <= 0:
                break
    return written


class _Writer:
    """One corpus's tastes: in words, in constructions and in repeating itself."""

    def __init__(self, book: Phrasebook, random: Random) -> None:
        self._book, self._random, between = book, random, random.uniform
        self.subject, self._place = book.usual("nsubj", "NOUN"), book.usual("obl", "NOUN")
        self._participle_first = book.usual("acl", "VERB").is_before
        self._compound = book.usual("amod", "ADJ")._replace(relation="compound", tag="NOUN")
        self._favour = {name: a * (b / a) ** random.random() for name, (a, b) in _FAVOUR.items()}
        self._taste = cache(lambda word: random.lognormvariate(0, 1))
        self._habit = cache(lambda word: random.betavariate(0.8, 1.6))
        self._steepness, self._brevity = between(0.8, 1.15), between(0.25, 0.5)
        # Chances. A range past 0 or 1 makes some corpora all of one kind.
        self._clauses, self._helped = between(0.55, 1.1), between(-0.2, 0.25)
        self._participles, self._compounds = between(-0.2, 0.6), between(-0.15, 0.3)
        self._stops = between(0.5, 1.2)
        # Where an auxiliary says that something is going on, captions often leave it out.
        if book.words[HELPED] and self._sometimes(0.25):
            self._clauses, self._helped = between(0.2, 0.6), between(0.4, 0.9)
            self._participles = between(0.5, 0.9)
        self._earlier: dict[Hashable, list[Any]] = defaultdict(list)
        self._words, self._patterns = cache(self._word_urn), cache(self._pattern_urn)

    def caption(self) -> Tree:
        tree: Tree = []
        clause = HELPED if self._sometimes(self._helped) else SIMPLE
        if self._sometimes(self._clauses) and self._book.words[clause]:
            root = self._write(tree, clause, "", 0)
        else:
            more = [PARTICIPLE] if self._sometimes(self._participles) else [self._place]
            root = self._write(tree, self.subject, "", 0, more)
        tree[root] = tree[root]._replace(head=ROOT, relation="root")
        tree[0] = tree[0]._replace(word=tree[0].word.capitalize())
        return tree + [Node(".", "PUNCT", root, "punct")] * self._sometimes(self._stops)

    def _sometimes(self, chance: float) -> bool:
        return self._random.random() < chance

    def _write(
        self, tree: Tree, slot: Slot, governor: str, depth: int, more: Sequence[Slot] = ()
    ) -> int:
        """Add a phrase to the end of the tree, and return the place of its head."""
        word = self._habitually(governor, slot, self._words(slot))
        head, parts = self._habitually(word, (slot,), lambda: self._pattern(slot, word))
        if head.tag == "NOUN" and not more and self._sometimes(self._participles / 10):
            more = [PARTICIPLE]
        for extra in more:
            is_before = self._participle_first if extra == PARTICIPLE else extra.is_before
            parts = [extra, *parts] if is_before else [*parts, extra]
        places, at = [], 0
        for part in parts:
            if isinstance(part, Node):
                at = len(tree) if part is head else at
                places.append(len(tree))
                tree.append(Node(word, *part[1:]) if part is head else part)
            elif self._is_filled(part, depth):
                places.append(self._write(tree, self._filler(part), word, depth + 1))
                relation = "nmod" if (head.tag, part.relation) == ("NOUN", "obl") else part.relation
                tree[places[-1]] = tree[places[-1]]._replace(relation=relation)
        anchor = at
        for place in places:
            is_fixed = tree[place].relation == "fixed" and place != at
            tree[place] = tree[place]._replace(head=anchor if is_fixed else at)
            anchor = anchor if is_fixed else place
        return at

    def _is_filled(self, slot: Slot, depth: int) -> bool:
        if not self._book.words[slot] or depth > 6:
            return False
        is_light = slot.relation in ("nsubj", "amod", "compound")
        return is_light or self._sometimes(1.3 - self._brevity * depth)

    def _filler(self, slot: Slot) -> Slot:
        # Half of what modifies a noun says where it is, as a verb's obliques do.
        is_place = slot == self._place._replace(relation="nmod") and self._book.words[self._place]
        return self._place if is_place and self._sometimes(0.5) else slot

    def _habitually(self, word: str, choice: Hashable, draw: Callable[[], Item]) -> Item:
        """A word often makes the choice that it made before, which gives collocations."""
        earlier = self._earlier[word, choice]
        is_repeated = word and earlier and self._sometimes(self._habit(word))
        earlier.append(self._random.choice(earlier) if is_repeated else draw())
        return earlier[-1]

    def _urn(self, items: Sequence[Item], weights: Sequence[float]) -> Callable[[], Item]:
        sums = list(accumulate(weights))
        return lambda: self._random.choices(items, cum_weights=sums)[0]

    def _word_urn(self, slot: Slot) -> Callable[[], str]:
        """A few words make most of a slot's uses, and a subject's most of all."""
        words = sorted(self._book.words[PARTICIPLE if slot == HELPED else slot])
        words.sort(key=lambda word: -self._taste(word) * self._book.counts[word] ** 0.5)
        steepness = self._steepness + 0.25 * (slot.relation in ("nsubj", "amod"))
        return self._urn(words, [(rank + 2) ** -steepness for rank in range(len(words))])

    def _pattern(self, slot: Slot, word: str) -> Pattern:
        """Draw a pattern whose head ends as the word does, so that its dependents agree."""
        head, parts = self._patterns(slot, word[-1])()
        if slot.relation == "compound":
            return Pattern(head, [head])
        if head.tag == "NOUN" and self._sometimes(self._compounds):
            other = Node(self._habitually(word, "", self._words(slot)), "NOUN", 0, "compound")
            pair = [other, head] if self._compound.is_before else [head, other]
            parts = [piece for part in parts for piece in (pair if part is head else [part])]
        return Pattern(head, parts)

    def _pattern_urn(self, slot: Slot, ending: str) -> Callable[[], Pattern]:
        patterns = self._book.patterns[slot]
        alike = patterns.get(ending) or max(patterns.values(), key=len)
        alike = self._random.sample(alike, min(len(alike), _PATTERNS))
        return self._urn(alike, list(map(self._liking, alike)))

    def _liking(self, pattern: Pattern) -> float:
        parts = [part for part in pattern.parts if part is not pattern.head]
        liking = prod(self._favour.get(name, 1) for name in sorted({p.relation for p in parts}))
        for part in parts:
            if isinstance(part, Node) and part.relation in _PARTIALITY:
                taste = self._taste(part.word) ** _PARTIALITY[part.relation]
                liking *= taste * min(1, self._book.counts[part.word] / 30)
        opens_with_subject = bool(parts) and pattern.parts[0].relation == "nsubj"
        return liking * (20 if opens_with_subject else 1) / 2 ** max(len(parts) - 3, 0)
