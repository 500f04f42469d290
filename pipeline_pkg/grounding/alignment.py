"""Competitive linking (Melamed 1997) between caption words and labels."""

from collections.abc import Sequence
from typing import NamedTuple

from pipeline_pkg.alignment.dice import Dice


class Link(NamedTuple):
    word: int
    label: str
    predicate: bool
    dice: float


def content_lemmas(lemmas: Sequence[str], stop: Sequence[bool]) -> list[str | None]:
    """Blank the stop words, so that the rest keep their positions."""
    return [None if is_stop else lemma for lemma, is_stop in zip(lemmas, stop, strict=True)]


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
