"""The head-out generative model: draw an item, and then a phrase for each of its selectors."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, product
from random import Random

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc.lexicon import SELECTORS, Lexicon
from pipeline_pkg.minimalist.derivation import CrashError, Derivation, derive

MAX_ITEMS, MAX_ATTEMPTS = 200, 20_000


def samples(lexicon: Lexicon, seed: int) -> Iterator[Derivation]:
    """Yield derivations without end. One that crashes, or grows too large, is drawn again."""
    random, members = Random(seed), defaultdict(list)
    for index, item in enumerate(lexicon.items):
        members[item.category].append(index)
    sums = {
        name: list(accumulate(lexicon.weights[indices].tolist()))
        for name, indices in members.items()
    }
    selected = [item.names(*SELECTORS) for item in lexicon.items]
    left = 0

    def draw(category: str) -> Derivation:
        nonlocal left
        left -= 1
        if left < 0 or category not in sums:
            raise CrashError
        [index] = random.choices(members[category], cum_weights=sums[category])
        return Derivation(lexicon.items[index], tuple(map(draw, selected[index])))

    failures = 0
    while failures < MAX_ATTEMPTS:
        left, failures = MAX_ITEMS, failures + 1
        with suppress(CrashError):
            derive(derivation := draw(lexicon.start))
            failures = 0
            yield derivation
    raise InputError(
        f"{MAX_ATTEMPTS:,} draws in a row crashed, or grew past {MAX_ITEMS} items. Check that "
        "each selected category has items, that each licensor has a licensee, and that the "
        "recursive items are not too heavy."
    )


def language(lexicon: Lexicon) -> list[list[str]]:
    """Return the sentence of every derivation, for a lexicon without recursion or movement."""

    def phrases(category: str) -> Iterator[Derivation]:
        for item in lexicon.items:
            if item.category == category:
                choices = product(*map(phrases, item.names(*SELECTORS)))
                yield from (Derivation(item, arguments) for arguments in choices)

    return [derive(derivation).words for derivation in phrases(lexicon.start)]
