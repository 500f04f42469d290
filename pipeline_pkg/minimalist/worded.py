"""The refined lexicon over words, so that it parses a sentence without being told its tags.

A common word has an item for each role that it was seen in. Any word has one for each of its tags,
and an empty item takes a tag to a role. A word that was never seen is read by its spelling.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pipeline_pkg.doc.lexicon import Item, Lexicon
from pipeline_pkg.doc.words import UNKNOWN
from pipeline_pkg.io.lexicon import is_writable, lexicon_lines
from pipeline_pkg.minimalist.bayes import Observed, train
from pipeline_pkg.minimalist.refined import CHAIN_WEIGHT, MIN_WORD_COUNT, Refined, Role, roles_of
from pipeline_pkg.minimalist.spelling import classes_of
from pipeline_pkg.minimalist.treebank import ITERATIONS, START, Tree

# A class needs this many rare words. It, or a rare word, gets no tag with less than this share.
MIN_CLASS_WORDS, MIN_CLASS_SHARE, MIN_WORD_SHARE = 10, 0.01, 0.1
# Pseudo-counts: of an item that a sentence uses, and of a rare word's other tags
SEEN_PRIOR, WORD_PRIOR = 0.1, 0.5

_SECTIONS = [
    """Sentences. A phrase is named for its relation to its head, and `<` says that it stands
before the head and `>` after it: nsubj</VERB is a subject before a verb.""",
    """Words, from the commonest. A rare word is listed by its tag. A common one is also listed in
each role that it was seen in, as TAG.RELATION.right.none: it has no dependent yet.""",
    "Words that are not listed, by their endings, digits or capitals",
    """Phrases, by their head's tag and relation. A word takes its dependents one at a time, first
on the right and then on the left, and a category's last part names the latest. An item with one
selector gives a tag a role, turns to the left side, or closes the phrase.""",
]


class Proposal(NamedTuple):
    prior: Lexicon  # its weights are the Dirichlet parameters
    derivations: list[Counter[int]]  # how often each sentence's uses each item


def propose(trees: Sequence[Tree]) -> Proposal:
    trees = _with_plain_starts(trees)
    counts = Counter(word for tree in trees for word in tree.words)
    common = {word for word, count in counts.items() if count >= MIN_WORD_COUNT and word != UNKNOWN}
    refined, numbers, used = Refined(trees), dict[Item, int](), []
    for tree in trees:
        items = [item for item in refined.derivation(tree) if not item.word]
        for word, role in zip(tree.words, roles_of(tree), strict=True):
            items += [Item(word, (role.bare,))] if word in common else _by_tag(word, role)
        used.append([numbers.setdefault(item, len(numbers)) for item in items])
    prior = defaultdict(float, dict.fromkeys(numbers, SEEN_PRIOR))
    for item, weight in _prior(trees, refined, common):
        prior[item] += weight

    def place(item: Item) -> tuple[int, int, str, Item]:
        return _section(item), -counts[item.word], item.word or item.features[0], item

    items = sorted(prior, key=place)
    places = {numbers[item]: at for at, item in enumerate(items) if item in numbers}
    lexicon = Lexicon(
        items, np.array([prior[item] for item in items]), START, has_word_classes=True
    )
    return Proposal(lexicon, [Counter(map(places.__getitem__, row)) for row in used])


def _by_tag(word: str, role: Role) -> list[Item]:
    return [Item(word, (role.tag,)), Item("", (f"={role.tag}", role.bare))]


def _prior(
    trees: Sequence[Tree], refined: Refined, common: set[str]
) -> Iterator[tuple[Item, float]]:
    """Leave room for a word in a role that it was not seen in, and for words that were not seen."""
    uses = Counter(pair for tree in trees for pair in zip(tree.words, roles_of(tree), strict=True))
    tags_of: dict[str, Counter[str]] = defaultdict(Counter)
    for (word, role), count in uses.items():
        tagged, to_role = _by_tag(word, role)
        if word in common:
            yield from [(tagged, 1), (to_role, 1)]
        else:
            tags_of[word][role.tag] += count
            yield to_role, count
    yield from _unseen(tags_of, {role.tag for _, role in uses})
    last_resort = {item for tree in refined.chains for item in refined.derivation(tree)}
    last_resort |= {_by_tag("", role)[1] for tree in refined.chains for role in roles_of(tree)}
    yield from ((item, CHAIN_WEIGHT) for item in last_resort if not item.word)


def weighed(proposal: Proposal) -> tuple[Lexicon, dict[int, float]]:
    """Return the posterior, and the bound at each iteration."""
    evidence = list(map(Observed, proposal.derivations))
    return train(proposal.prior, evidence, proposal.prior.weights, ITERATIONS)


def commented_lines(lexicon: Lexicon) -> Iterator[str]:
    firsts = {_section(item): number for number, item in reversed(list(enumerate(lexicon.items)))}
    return lexicon_lines(lexicon, {number: _SECTIONS[kind] for kind, number in firsts.items()})


def _section(item: Item) -> int:
    if not item.word:
        return 0 if item.category == START else 3
    return 2 if len(item.word) > 2 and item.word[0] + item.word[-1] == "<>" else 1


def _with_plain_starts(trees: Sequence[Tree]) -> list[Tree]:
    """Drop a capital that only opens the sentence, and words that a lexicon's file cannot hold."""
    inner = {word for tree in trees for word in tree.words[1:]}
    found = []
    for tree in trees:
        first, *others = (word if is_writable(word) else UNKNOWN for word in tree.words)
        is_plain = first.lower() in inner and first not in inner
        found.append(tree._replace(words=[first.lower() if is_plain else first, *others]))
    return found


def _unseen(tags_of: dict[str, Counter[str]], tags: set[str]) -> Iterator[tuple[Item, float]]:
    """Give each class the tags of its rare words, and each of those words its class's."""
    sizes = Counter(name for word in tags_of for name in classes_of(word))
    class_of = {
        word: next((name for name in classes_of(word) if sizes[name] >= MIN_CLASS_WORDS), UNKNOWN)
        for word in tags_of
    }
    overall: Counter[str] = Counter(tags) if not tags_of else Counter()
    by_class: dict[str, Counter[str]] = defaultdict(Counter, {UNKNOWN: Counter()})
    for word, tag_counts in tags_of.items():
        by_class[class_of[word]].update(tag_counts)
        overall.update(tag_counts)
    shares = {}
    for name, tag_counts in by_class.items():
        smoothed = {
            tag: tag_counts[tag] + count / overall.total() for tag, count in overall.items()
        }
        shares[name] = {tag: count / (tag_counts.total() + 1) for tag, count in smoothed.items()}
        kept = (tag for tag, share in shares[name].items() if share >= MIN_CLASS_SHARE)
        yield from ((Item(name, (tag,)), smoothed[tag]) for tag in kept)
    for word, name in class_of.items():
        likely = ((tag, share) for tag, share in shares[name].items() if share >= MIN_WORD_SHARE)
        yield from ((Item(word, (tag,)), WORD_PRIOR * share) for tag, share in likely)
