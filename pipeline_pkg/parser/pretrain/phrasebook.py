"""A treebank's nouns, verbs and modifiers, each with the pattern of its dependents."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from pipeline_pkg.doc.universal import NOMINALS
from pipeline_pkg.parser.pretrain.trees import Node, Tree, dependents


class Slot(NamedTuple):
    """A place for a phrase."""

    relation: str
    tag: str
    is_before: bool = False
    ending: str = ""  # of an adjective, which may have to agree


class Pattern(NamedTuple):
    head: Node
    parts: list[Node | Slot]  # in order: the head, its function words, and slots for the rest


# Clauses without an auxiliary and with one, and the verb phrases of the latter
SIMPLE, HELPED, PARTICIPLE = Slot("root", "VERB"), Slot("root", "AUX"), Slot("acl", "AUX")
_SLOTS = {
    "NOUN": "nsubj obj obl nmod conj compound".split(),
    "VERB": "acl advcl conj xcomp".split(),
    "ADJ": ["amod", "conj"],
    "ADV": ["advmod"],
}
_FUNCTIONAL = "det case aux cop mark cc clf expl nummod nmod:poss compound".split()


class Phrasebook:
    def __init__(self, trees: list[Tree]) -> None:
        self.trees = trees
        self.counts = Counter(node.word.lower() for tree in trees for node in tree)
        # By slot, and then by the head's last letter
        self.patterns: dict[Slot, dict[str, list[Pattern]]] = defaultdict(lambda: defaultdict(list))
        self.words: dict[Slot, set[str]] = defaultdict(set)
        for tree in trees:
            for slot, pattern in _patterns([n._replace(word=n.word.lower()) for n in tree]):
                self.patterns[slot][pattern.head.word[-1]].append(pattern)
                self.words[slot].add(pattern.head.word)

    def usual(self, relation: str, tag: str) -> Slot:
        """Return the slot on the side where such a dependent mostly stands."""
        sides = Counter({False: 0})
        for slot, words in self.words.items():
            sides[slot.is_before] += len(words) * (slot[:2] == (relation, tag))
        return Slot(relation, tag, max(sides, key=sides.__getitem__))


def _slot(tree: Tree, index: int) -> Slot | None:
    word, tag, head, relation, _ = tree[index]
    # A pronoun's place is only of use as a subject's.
    if tag in NOMINALS and (tag != "PRON" or relation == "nsubj"):
        tag = "NOUN"
    if relation not in _SLOTS.get(tag, ()) or (relation == "conj" and tree[head].tag != tag):
        return None
    return Slot(relation, tag, index < head, word[-1] if tag == "ADJ" else "")


def _patterns(tree: Tree) -> Iterator[tuple[Slot, Pattern]]:
    below = dependents(tree)
    for index, head in enumerate(tree):
        if head.tag not in _SLOTS:
            continue
        parts: list[Node | Slot] = []
        for place in sorted([index, *below[index]]):
            node = tree[place]
            is_relative = node.tag == "PRON" and (head.relation, node.relation) == ("acl", "nsubj")
            is_comma = node.word == "," and head.relation == "conj" and place < index
            if node is not head and not is_relative and (slot := _slot(tree, place)):
                parts.append(slot)
            elif node is head or is_relative or is_comma or node.relation in _FUNCTIONAL:
                parts += [node, *(tree[w] for w in below[place] if tree[w].relation == "fixed")]
        if slot := _slot(tree, index):
            yield slot, Pattern(head, parts)
        if head.tag == "VERB":
            yield from _clauses(head, parts)


def _clauses(head: Node, parts: list[Node | Slot]) -> Iterator[tuple[Slot, Pattern]]:
    def only(*relations: str) -> Pattern:
        return Pattern(head, [p for p in parts if p is head or p.relation in relations])

    found = {part.relation for part in parts if part is not head}
    if "mark" in found:
        return
    if "nsubj" in found and head.relation in ("root", "conj", "parataxis"):
        yield HELPED if "aux" in found else SIMPLE, only(*found - {"cc", "punct", "fixed"})
    if "aux" in found or (head.relation == "acl" and "nsubj" not in found):
        yield PARTICIPLE, only("obj", "obl", "compound", "advmod")
