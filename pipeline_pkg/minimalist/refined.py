"""A richer treebank lexicon, in which empty items take a word's dependents one at a time.

A word has a role: its tag, its relation and the side of its head. It enters bare. Each dependent
is then added by an empty item that knows the previous one's relation, first on the right and then
on the left. So a word can take a sequence of dependents that training never showed whole.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from pipeline_pkg.doc.lexicon import Item, Lexicon
from pipeline_pkg.doc.tree import ROOT
from pipeline_pkg.doc.words import fold
from pipeline_pkg.minimalist.treebank import START, Tree

MIN_WORD_COUNT = 3
# The weight of the prior, against counts, for words and for dependents
WORD_PRIOR, STEP_PRIOR = 1.0, 3.0
# An unseen item is left out when its share of the prior is smaller than this.
MIN_SHARE = 0.002
# A relation that is nearly always a bare word has a category for each relation of its head.
BARE_SHARE = 0.8
CHAIN_WEIGHT = 1e-6
_NONE, _RIGHT, _LEFT = "none", "right", "left"


class Role(NamedTuple):
    tag: str
    relation: str

    def state(self, side: str, latest: str) -> str:
        return f"{self.tag}.{self.relation}.{side}.{latest}"

    @property
    def bare(self) -> str:
        """The category of a word that has taken no dependent yet."""
        return self.state(_RIGHT, _NONE)


class Refined:
    def __init__(self, trees: Sequence[Tree]) -> None:
        forms = Counter(form for tree in trees for form in _forms(tree))
        self._known = {form for form, count in forms.items() if count >= MIN_WORD_COUNT}
        bare = defaultdict(list)
        for tree in trees:
            for word in range(len(tree.words)):
                bare[_relation(tree, word)].append(word not in tree.heads)
        self._bare = {name for name, found in bare.items() if np.mean(found) > BARE_SHARE}
        self._trees = trees
        # As a last resort each word depends on the one before it, so that any tags can be parsed.
        tags = sorted({tag for tree in trees for tag in tree.tags})
        self.chains = [
            Tree([""] * len(row), row, [ROOT, 0, 1][: len(row)], ["root", "chain", "chain"])
            for a, b in product(tags, repeat=2)
            for row in ([a], [a, b], [a, a, b])
        ]

    def tokens(self, tree: Tree) -> list[str]:
        """Return the parser's input: each gold tag, with its word where that is common."""
        pairs = zip(_forms(tree), tree.tags, strict=True)
        return [form if form in self._known else tag for form, tag in pairs]

    def lexicon(self) -> Lexicon:
        """Return the items, weighted by their counts plus a prior that is pooled over roles."""
        weights: dict[Item, float] = defaultdict(float)
        for tree in self._trees:
            for item in self.derivation(tree):
                weights[item] += 1
        for item in {item for tree in self.chains for item in self.derivation(tree)}:
            weights[item] += CHAIN_WEIGHT
        for item, share in self._prior():
            weights[item] += share
        items = sorted(weights)
        return Lexicon(items, np.array([weights[item] for item in items]), START)

    def _category(self, head: Role | None, relation: str) -> str:
        if head is None:
            return relation
        return f"{relation}/{head.tag}" + f".{head.relation}" * (relation in self._bare)

    def _step(self, role: Role, side: str, previous: str, relation: str) -> Item:
        selector = ("={}" if side == _RIGHT else "{}=").format(self._category(role, relation))
        return Item("", (f"={role.state(side, previous)}", selector, role.state(side, relation)))

    def _finish(self, role: Role, side: str, latest: str, head: Role | None) -> Item:
        made = role.state(_LEFT, _NONE) if side == _RIGHT else self._category(head, role.relation)
        return Item("", (f"={role.state(side, latest)}", made))

    def derivation(self, tree: Tree) -> Iterator[Item]:
        roles = roles_of(tree)
        yield Item("", (f"={roles[tree.heads.index(ROOT)].relation}", START))
        for word, (token, role) in enumerate(zip(self.tokens(tree), roles, strict=True)):
            yield Item(token, (role.bare,))
            head = None if tree.heads[word] == ROOT else roles[tree.heads[word]]
            for side, dependents in zip((_RIGHT, _LEFT), tree.dependents(word), strict=True):
                latest = _NONE
                for relation in (roles[dependent].relation for dependent in dependents):
                    yield self._step(role, side, latest, relation)
                    latest = relation
                yield self._finish(role, side, latest, head)

    def _prior(self) -> Iterator[tuple[Item, float]]:
        """Let each role do what others with its tag do, and each relation take any of its tags."""
        tokens: dict[str, Counter[str]] = defaultdict(Counter)
        before: dict[tuple[str, str], dict[str | None, Counter[str]]] = defaultdict(
            lambda: defaultdict(Counter)
        )
        ends: dict[str, Counter[tuple[Role, str]]] = defaultdict(Counter)
        roles = {role for tree in self.chains for role in roles_of(tree)}
        for tree in self._trees:
            tree_roles = roles_of(tree)
            roles.update(tree_roles)
            for word, (token, role) in enumerate(zip(self.tokens(tree), tree_roles, strict=True)):
                tokens[role.tag][token] += 1
                for side, dependents in zip((_RIGHT, _LEFT), tree.dependents(word), strict=True):
                    sequence = [
                        _NONE,
                        *(tree_roles[dependent].relation for dependent in dependents),
                    ]
                    for previous, following in zip(sequence, [*sequence[1:], None], strict=True):
                        before[role.tag, side][following][previous] += 1
                ends[role.relation][role, sequence[-1]] += 1

        # A rare word may come with any tag, even one whose words in training were all common.
        for tag, counts in tokens.items():
            counts[tag] += 1
        for role in sorted(roles):
            for token, count in tokens[role.tag].items():
                yield (
                    Item(token, (role.bare,)),
                    WORD_PRIOR * count / tokens[role.tag].total(),
                )
            for side in (_RIGHT, _LEFT):
                for relation, counts in before[role.tag, side].items():
                    for previous, share in _shares(counts):
                        if relation:
                            yield self._step(role, side, previous, relation), share
                        elif side == _RIGHT:
                            yield self._finish(role, side, previous, None), share
        heads = {
            (self._category(head, relation), relation): head
            for head, side in product(sorted(roles), (_RIGHT, _LEFT))
            for relation in before[head.tag, side]
            if relation
        }
        for (_, relation), head in heads.items():
            for (role, latest), share in _shares(ends[relation]):
                yield self._finish(role, _LEFT, latest, head), share


def _shares(counts: Counter[Any]) -> list[tuple[Any, float]]:
    total = counts.total()
    return [(key, STEP_PRIOR * n / total) for key, n in counts.items() if n >= MIN_SHARE * total]


def _forms(tree: Tree) -> list[str]:
    pairs = zip(tree.tags, tree.words, strict=True)
    return [f"{tag}/{'_'.join(fold(word).split())}" for tag, word in pairs]


def _relation(tree: Tree, word: int) -> str:
    return tree.relations[word] + ("<" if word < tree.heads[word] else ">")


def roles_of(tree: Tree) -> list[Role]:
    return [Role(tag, _relation(tree, word)) for word, tag in enumerate(tree.tags)]
