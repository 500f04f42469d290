"""Dice scores and competitive linking (Melamed 1997) between caption words and labels."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

Dice = Mapping[tuple[str, str], float]


class Link(NamedTuple):
    word: int
    label: str
    predicate: bool
    dice: float


def content_lemmas(lemmas: Sequence[str], stop: Sequence[bool]) -> list[str | None]:
    """Blank the stop words, so that the rest keep their positions."""
    return [None if is_stop else lemma for lemma, is_stop in zip(lemmas, stop, strict=True)]


def count_dice(pairs: Iterable[tuple[Sequence[str | None], Sequence[str]]]) -> Dice:
    """Score each lemma and label that occur together. A caption counts each of them once."""
    lemma_counts: Counter[str] = Counter()
    label_counts: Counter[str] = Counter()
    together: Counter[tuple[str, str]] = Counter()
    for lemmas, labels in pairs:
        distinct = {lemma for lemma in lemmas if lemma is not None}
        lemma_counts.update(distinct)
        label_counts.update(labels)
        together.update(product(distinct, labels))
    return {
        (lemma, label): 2 * count / (lemma_counts[lemma] + label_counts[label])
        for (lemma, label), count in together.items()
    }


def link(lemmas: Sequence[str | None], labels: Sequence[str], dice: Dice) -> list[Link]:
    """Link the best pair first, using each lemma and label once. `labels[0]` is the predicate.

    A repeated lemma is linked where it first stands. Ties go to the earlier word, then label.
    """
    candidates = [
        Link(word, label, label == labels[0], dice[lemma, label])
        for word, lemma in enumerate(lemmas)
        for label in labels
        if lemma is not None and (lemma, label) in dice and lemmas.index(lemma) == word
    ]
    links: list[Link] = []
    for candidate in sorted(candidates, key=lambda pair: -pair.dice):
        if all(candidate.word != made.word and candidate.label != made.label for made in links):
            links.append(candidate)
    return links
