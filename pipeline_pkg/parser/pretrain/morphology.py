"""Synthetic ways to write a language: other boundaries between words, and other letters."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from random import Random
from zlib import crc32

from pipeline_pkg.doc.universal import NOMINALS
from pipeline_pkg.parser.pretrain.trees import Node, Tree, select, without


def commonest(words: Iterable[str], size: int) -> set[str]:
    return {word for word, _ in Counter(words).most_common(size)}


def glue(trees: list[Tree], random: Random) -> list[Tree]:
    """Turn common function words into affixes of their heads."""
    chances = {"case": 0.8, "det": 0.4, "aux": 0.4, "mark": 0.4, "cop": 0.4}
    relations = {name for name, chance in chances.items() if random.random() < chance}
    found = (node.word.lower() for tree in trees for node in tree if node.relation in relations)
    affixes, as_suffix = commonest(found, random.choice([8, 20, 60])), random.random() < 0.6

    def is_affix(node: Node) -> bool:
        return node.relation in relations and node.word.lower() in affixes

    def glued(tree: Tree) -> Tree:
        changed = list(tree)
        for index, node in sorted(enumerate(tree), key=lambda item: abs(item[0] - item[1].head)):
            if is_affix(node):
                host, affix = changed[node.head], node.word.lower()[:3]
                word = host.word + affix if as_suffix or index > node.head else affix + host.word
                changed[node.head] = host._replace(word=word)
        return without(changed, is_affix)

    return list(map(glued, trees))


def split(trees: list[Tree], random: Random) -> list[Tree]:
    """Turn the common endings of nouns and verbs into particles that follow them."""
    nodes = [node for tree in trees for node in tree]
    # A script of syllables has short words, and an ending is one sign.
    size = 1 if sum(len(node.word) for node in nodes) < 3.6 * len(nodes) else 2

    def slots(node: Node) -> list[tuple[str, str, int]]:
        """Return the tag, relation and place from the end of each ending that a word may lose."""
        if node.tag == "VERB":
            last = ("SCONJ", "mark", 1) if node.relation == "advcl" else ("AUX", "aux", 1)
            return [last, ("AUX", "aux", 2)]
        is_marked = node.relation not in ("compound", "flat", "nummod", "root")
        return [("ADP", "case", 1)] if node.tag in NOMINALS and is_marked else []

    def ending(word: str, place: int) -> str:
        return word[-size * place :][:size] if len(word) > size * place else ""

    seen = defaultdict(list)
    for node in nodes:
        for slot in slots(node):
            seen[slot].append(ending(node.word, slot[2]))
    particles = {
        slot: commonest(filter(None, affixes), random.choice([6, 12, 24]) // slot[2] ** 2)
        for slot, affixes in seen.items()
    }

    def cut(tree: Tree) -> Tree:
        changed, order = list(tree), []
        for index, node in enumerate(tree):
            start = len(changed)
            for tag, relation, place in slots(node):
                if (particle := ending(node.word, place)) not in particles[tag, relation, place]:
                    break
                changed[index] = node._replace(word=node.word[: -size * place])
                changed.append(Node(particle, tag, index, relation))
            order += [index, *reversed(range(start, len(changed)))]
        return select(changed, order)

    return list(map(cut, trees))


def respell(trees: list[Tree], spell: Callable[[str], str]) -> list[Tree]:
    spell = cache(spell)
    return [[Node(spell(node.word), *node[1:]) for node in tree] for tree in trees]


def as_logograms(word: str) -> str:
    """Write four letters as one sign, which leaves a word no ending to be known by."""
    chunks = (word.lower()[start : start + 4].encode() for start in range(0, len(word), 4))
    return (
        "".join(chr(0x4E00 + crc32(chunk) % 3000) for chunk in chunks) if word.isalpha() else word
    )


def cipher(words: Iterable[str], random: Random) -> Callable[[str], str]:
    """Permute the letters and keep their case. To an encoder, that is a language it never saw."""
    letters = sorted({letter for word in words for letter in word.lower() if letter.isalpha()})
    table: dict[int, str] = {}
    for has_case in (True, False):
        alphabet = [c for c in letters if (c.upper() != c and c.upper().lower() == c) == has_case]
        for old, new in zip(alphabet, random.sample(alphabet, len(alphabet)), strict=True):
            table |= {ord(old): new} | ({ord(old.upper()): new.upper()} if has_case else {})
    return lambda word: word.translate(table)
