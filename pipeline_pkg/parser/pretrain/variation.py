"""A synthetic language and genre, drawn at random from a real treebank."""

from collections.abc import Iterator, Sequence
from random import Random

from pipeline_pkg.doc.tree import ROOT
from pipeline_pkg.parser.pretrain.morphology import as_logograms, commonest, glue, respell, split
from pipeline_pkg.parser.pretrain.orders import Order, order_of, reorder
from pipeline_pkg.parser.pretrain.trees import Tree, dependents, select, without

_INTRODUCERS = ("case", "mark", "cc", "punct")
_LOOSE = ("conj", "advcl", "parataxis", "ccomp", "appos")


def vary(
    trees: list[Tree], orders: Sequence[Order], random: Random, is_encoded: bool
) -> list[Tree]:
    """Vary a corpus. An encoded word keeps its vector, so it may move but not be cut or glued."""

    def sometimes(chance: float) -> bool:
        return random.random() < chance

    if sometimes(0.35):
        trees = reorder(trees, orders, random)
    if not is_encoded and sometimes(0.15):
        trees = glue(trees, random)
    elif not is_encoded and sometimes(0.3) and is_verb_final(trees):
        trees = split(trees, random)
    if sometimes(0.08):
        articles = commonest((n.word.lower() for t in trees for n in t if n.relation == "det"), 8)
        trees = [
            without(tree, lambda n: n.relation == "det" and n.word.lower() in articles)
            for tree in trees
        ]
    if sometimes(0.12):
        trees = fragments(trees, random)
    if sometimes(0.08):
        trees = unpunctuated(trees)
    if sometimes(0.12):
        trees = respell(trees, str.lower)
    return trees


def vary_captions(trees: list[Tree], orders: Sequence[Order], random: Random) -> list[Tree]:
    if random.random() < 0.4:
        trees = reorder(trees, orders, random)
    if random.random() < 0.08:
        trees = glue(trees, random)
    elif random.random() < 0.3 and is_verb_final(trees):
        trees = split(trees, random)
    if random.random() < 0.15:
        return [
            [n._replace(word=n.word.title()) if n.tag == "NOUN" else n for n in t] for t in trees
        ]
    return respell(trees, random.choices([str, str.lower, as_logograms], [15, 4, 1])[0])


def is_verb_final(trees: list[Tree]) -> bool:
    return order_of(trees).get("obj", 0) > 0.6


def unpunctuated(trees: list[Tree]) -> list[Tree]:
    return [without(tree, lambda node: node.tag == "PUNCT") for tree in trees]


def fragments(trees: list[Tree], random: Random) -> list[Tree]:
    """Return short clauses and noun phrases, such as speech and captions are made of."""
    limit, noun_share = random.choice([8, 12, 18]), random.random()
    found = [part for tree in trees for part in _fragments(tree, limit, noun_share, random)]
    return found if len(found) > 50 else trees


def _fragments(tree: Tree, limit: int, noun_share: float, random: Random) -> Iterator[Tree]:
    below = dependents(tree)

    def words(heads: list[int]) -> list[int]:
        return [word for head in heads for word in [head, *words(below[head])]]

    pending = list(below[ROOT])
    while pending:
        node = tree[head := pending.pop()]
        stop = len(tree) - 1 if node.head == ROOT else None
        kept = [w for w in below[head] if tree[w].relation not in _INTRODUCERS or w == stop]
        if len(words(kept)) >= limit:
            kept = [word for word in kept if tree[word].relation not in _LOOSE]
        is_wanted = node.tag == "VERB" or node.head == ROOT or random.random() < noun_share
        if is_wanted and 2 <= len(words(kept)) < limit:
            yield select(tree, sorted([head, *words(kept)]))
            pending += [word for word in below[head] if word not in kept]
        else:
            pending += below[head]
