"""Lexicons from a dependency treebank. This is supervised: it reads gold tags and heads."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.lexicon import Item, Lexicon
from pipeline_pkg.doc.tree import ROOT
from pipeline_pkg.minimalist.bayes import Observed, train

log = logging.getLogger(__name__)

START, ITERATIONS = "c", 2


class Tree(NamedTuple):
    words: list[str]
    tags: list[str]
    heads: list[int]
    relations: list[str]

    def dependents(self, head: int) -> tuple[list[int], list[int]]:
        """Return those on the right and those on the left, nearest first."""
        below = [word for word, governor in enumerate(self.heads) if governor == head]
        return [word for word in below if word > head], [
            word for word in below[::-1] if word < head
        ]

    def is_projective(self) -> bool:
        arcs = [sorted(arc) for arc in enumerate(self.heads)]
        crossing = any(a < c < b < d for a, b in arcs for c, d in arcs)
        return self.heads.count(ROOT) == 1 and not crossing

    def under(self, hypothesis: str) -> "Tree":
        """Apply a hypothesis. In `dp`, a noun's first determiner heads it and all to the left."""
        tree = self._replace(heads=list(self.heads))
        for noun in range(len(self.words)) if hypothesis == "dp" else ():
            left = tree.dependents(noun)[1][::-1]
            modifiers = (word for word in left if self.heads[word] == noun)
            determiner = next((word for word in modifiers if self.relations[word] == "det"), None)
            if determiner is not None:
                tree.heads[determiner] = tree.heads[noun]
                for word in [noun, *left[: left.index(determiner)]]:
                    tree.heads[word] = determiner
        return tree

    def items(self) -> list[Item]:
        """Give each word an item, with its tag as both its word and its category."""
        items = [Item("", (f"={self.tags[self.heads.index(ROOT)]}", START))]
        for word, tag in enumerate(self.tags):
            right, left = ([self.tags[d] for d in side] for side in self.dependents(word))
            items.append(Item(tag, (*(f"={t}" for t in right), *(f"{t}=" for t in left), tag)))
        return items


def trees_of(sentences: Iterable[Sentence]) -> list[Tree]:
    return [Tree(s.forms, s.tags, s.heads, s.relations) for s in sentences]


def projective(trees: Sequence[Tree]) -> list[Tree]:
    """Keep the trees without crossing arcs, which only movement could derive."""
    kept = [tree for tree in trees if tree.is_projective()]
    if not kept:
        raise InputError("The treebank has no projective tree with one root. Check the file.")
    if skipped := len(trees) - len(kept):
        log.warning(
            "%d of %d trees are not projective, and are not learnt from.", skipped, len(trees)
        )
    return kept


def learn(trees: Sequence[Tree], hypothesis: str, alpha: float) -> tuple[Lexicon, dict[int, float]]:
    """Return the trees' lexicon with its Dirichlet parameters, and the bound at each iteration.

    Gold dependencies leave such a lexicon one derivation for a sentence, so nothing is parsed.
    """
    derivations = [tree.under(hypothesis).items() for tree in projective(trees)]
    items = sorted({item for derivation in derivations for item in derivation})
    numbers = {item: number for number, item in enumerate(items)}
    evidence = [Observed(Counter(map(numbers.__getitem__, used))) for used in derivations]
    return train(Lexicon(items, np.ones(len(items)), START), evidence, alpha, ITERATIONS)


def top_ranked(lexicon: Lexicon, rank: int) -> list[int]:
    """Return the heaviest `rank` items of each category. Ties go to the shorter item."""
    items, taken, kept = lexicon.items, Counter[str](), []
    for i in sorted(range(len(items)), key=lambda i: (-lexicon.weights[i], len(items[i].features))):
        taken[items[i].category] += 1
        if taken[items[i].category] <= rank:
            kept.append(i)
    return sorted(kept)


def depth(heads: Sequence[int]) -> int:
    """Count the words on the longest path down from the root."""
    level, levels = {ROOT}, 0
    while level := {word for word, head in enumerate(heads) if head in level}:
        levels += 1
    return levels
