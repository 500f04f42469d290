import re
from itertools import combinations, pairwise
from random import Random
from xml.etree import ElementTree

import pytest

from pipeline_pkg.doc import Constituent, Sentence
from pipeline_pkg.io.drawing import Node, draw, svg, tree_of

CAT = Sentence.of(["a", "cat"], constituents=[Constituent(0, 2, "NP")]).with_columns(head=[1, -1])


def test_a_gold_tree_without_preterminals_is_drawn_with_every_word():
    tree = tree_of(CAT)
    assert tree == Node("NP[cat]", [Node("a"), Node("cat", is_head=True)])
    assert draw(tree, [1, -1]).count("<text") == 3


def test_each_relation_stands_under_its_word():
    picture = ElementTree.fromstring(svg(CAT.with_columns(deprel=["<det>", "root"])))
    place = {mark.text: (mark.get("x"), int(mark.get("y"))) for mark in picture if mark.text}
    for word, relation in [("a", "<det>"), ("cat", "root")]:
        assert place[relation][0] == place[word][0]
        assert place[relation][1] > place[word][1]


def test_an_edge_to_a_low_child_slants_only_above_its_sister():
    deep = Node("VP", [Node("NP", [Node("a"), Node("b")]), Node("c")])
    picture = draw(Node("S", [Node("first"), deep]))
    sister = int(re.search(r'y="(\d+)"[^>]*>VP<', picture)[1])
    bend, end = map(int, re.findall(r"L\d+ (\d+)V(\d+)", picture)[-2])
    assert bend < sister < end


def random_tree(random, depth=5):
    size = random.choice([0, 1, 2, 2, 4]) if depth else 0
    return Node("a" * random.randint(1, 25), [random_tree(random, depth - 1) for _ in range(size)])


@pytest.mark.parametrize("seed", range(20))
def test_branches_never_cross(seed):
    tree = random_tree(Random(seed))

    def turn(a, b, c):
        return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])

    paths = (
        map(int, points) for points in re.findall(r"M(\d+) (\d+)L(\d+) (\d+)V(\d+)", draw(tree))
    )
    lines = [points for a, b, c, d, e in paths for points in pairwise([(a, b), (c, d), (c, e)])]
    assert bool(lines) == bool(tree.children)
    for (a, b), (c, d) in combinations(lines, 2):
        assert turn(a, b, c) * turn(a, b, d) >= 0 or turn(c, d, a) * turn(c, d, b) >= 0
