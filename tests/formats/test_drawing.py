from pipeline_pkg.core.parse import Constituent, Parse
from pipeline_pkg.formats.trees.drawing import draw, tree_of


def test_a_gold_tree_without_preterminals_is_drawn_with_every_word():
    tree = tree_of(["a", "cat"], Parse([Constituent(0, 2, "NP")], [1, -1]))
    assert tree == ("NP[cat]", [("a", (), False), ("cat", (), True)], False)
    assert draw(tree, [1, -1]).count("<text") == 3
