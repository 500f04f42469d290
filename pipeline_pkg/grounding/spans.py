"""Rewarded spans: Algorithm 1 of Su et al. (2021)."""

from collections.abc import Sequence
from itertools import permutations

from pipeline_pkg.doc.sentence import RewardedSpan
from pipeline_pkg.grounding.alignment import Link


def rewarded_spans(links: Sequence[Link]) -> list[RewardedSpan]:
    """Couple the predicate, as head, with each argument, and the arguments with each other.

    A frame does not rank its arguments, so a span between two is listed with each as its head.
    """
    return sorted(
        RewardedSpan(
            min(head.word, other.word), max(head.word, other.word) + 1, head.word, head.predicate
        )
        for head, other in permutations(links, 2)
        if not other.predicate
    )
