import pytest

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc import restricted
from pipeline_pkg.io.gold import read_gold

TREE = "(S (NP (DT The) (NN dog)) (VP (VB barks)))\n"


def conll(*tokens):
    rows = (
        f"{i}\t{word}\t_\tX\tX\t_\t{head}\tdep\t_\t_\n" for i, (word, head) in enumerate(tokens, 1)
    )
    return "".join(rows) + "\n"


SENTENCE = conll(("The", 2), ("dog", 3), (",", 4), ("barks", 0), (".", 4))


def test_dependencies_keep_the_leaves_and_pass_over_dropped_heads(write):
    (gold,) = map(restricted, read_gold(write("trees", TREE), write("deps", SENTENCE)))
    assert (gold.words, gold.heads) == (["The", "dog", "barks"], [1, 2, -1])
    assert gold.constituents[:2] == [(0, 3, "S", None), (0, 2, "NP", None)]


def test_dependencies_alone_lose_their_punctuation(write):
    extras = "# sent_id = 1\n1-2\tThe dog\t_\n" + SENTENCE.replace("\n5", "\n4.1\tgap\t_\n5")
    (gold,) = map(restricted, read_gold(None, write("deps", extras.replace("\n", "\r\n"))))
    assert (gold.words, gold.heads, gold.constituents) == (
        ["The", "dog", "barks"],
        [1, 2, -1],
        [],
    )


def test_indented_trees_and_empty_elements(write):
    text = "\n( (S\n  (NP-SBJ (-NONE- *))\n  (VP (VB Go)\n    (RB home))))\n\n" + TREE
    first, second = read_gold(write("trees", text), None)
    assert (first.words, second.words) == (["Go", "home"], ["The", "dog", "barks"])
    assert "NP-SBJ" not in [node.label for node in first.constituents]


@pytest.mark.parametrize(
    ("trees", "dependencies", "message"),
    [
        (TREE * 2, SENTENCE, "has 2 sentences, but .* has 1"),
        (TREE + "(S (NP a)", SENTENCE, "line 2: the tree never closes"),
        ("The dog barks\n", SENTENCE, "line 1: this is not a bracketed tree"),
        (TREE, conll(("The", 2), ("cat", 0)), "line 1: the sentence lacks the word 'dog'"),
        (TREE, conll(("The", 2), ("dog", 1)), "line 1: .* cycle"),
        (TREE, conll(("The", 9)), "line 1: a head is outside"),
        (TREE, SENTENCE[:-1] + SENTENCE, "line 6: expected the CoNLL row of word 6"),
        (TREE, SENTENCE.replace("1\tThe", "1.0\tThe"), "line 1: expected the CoNLL row"),
        ("", "", "has no sentences"),
    ],
    ids=range(9),
)
def test_bad_gold_names_its_cause(write, trees, dependencies, message):
    with pytest.raises(InputError, match=message):
        read_gold(write("trees", trees), write("deps", dependencies))


def test_a_historical_treebanks_markup_is_not_words(write):
    text = """*x* A notice
( (CODE <P_3>) (ID BOOK,3.0))
( (IP-MAT (NP-SBJ *con*) (VBD said) (CP-THT (C 0) (IP-SUB (NP *T*-1) (VB *) (NUM 0) (SYM *)))
  (CODE {COM:torn})) (ID BOOK,3.1))
"""
    assert [sentence.words for sentence in read_gold(write("a.psd", text), None)] == [
        ["said", "0", "*"]
    ]


def test_trees_without_punctuation_keep_a_stray_mark(write):
    stray = "(S (NN t.v) (. .) (NN set))\n"
    assert read_gold(write("a", stray + TREE * 400), None, False)[0].words == ["t.v", ".", "set"]
    assert read_gold(write("a", stray + TREE), None, False)[0].words == ["t.v", "set"]
