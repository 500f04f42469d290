import json

import pytest
from nltk import Tree

import groundgram

LINES = ["A man rides a horse .", "Two cats sleep on a red sofa ."]
TREES = [
    "(S (NP (D A) (N man)) (VP (V rides) (NP (D a) (N horse))))",
    "(S (NP (D Two) (N cats)) (VP (V sleep) (PP (P on) (NP (D a) (A red) (N sofa)))))",
]
HEADS = [[2, 3, 0, 5, 3, 3], [2, 3, 0, 3, 7, 7, 4, 3]]


@pytest.fixture(scope="module")
def parses():
    return groundgram.load().parse(LINES)


def test_gold_in_memory_scores_as_the_command_scores_files(parses, command, write):
    rows = (
        "".join(f"{i}\t{w}\t_\tX\t_\t_\t{h}\tdep\t_\t_\n" for i, (w, h) in enumerate(arcs, 1))
        + "\n"
        for line, heads in zip(LINES, HEADS, strict=True)
        for arcs in [zip(line.split(), heads, strict=True)]
    )
    gold = write("trees", "\n".join(TREES)), write("deps", "".join(rows))
    text = write("text", "\n".join(LINES))
    found = [
        write(form, command("parse", "--format", form, text)[1]) for form in ("brackets", "conllu")
    ]
    options = [
        "--gold-trees",
        gold[0],
        "--gold-deps",
        gold[1],
        "--trees",
        found[0],
        "--deps",
        found[1],
    ]
    expected = json.loads(command("evaluate", "--json", *options)[1])
    assert groundgram.evaluate(parses, *gold) == expected
    assert groundgram.evaluate(parses, map(Tree.fromstring, TREES), HEADS) == expected
    assert 50 < expected["corpus_f1"] < 100
    assert "uas is undirected" in command("evaluate", *options)[2]


@pytest.mark.parametrize(("protocol", "measure"), [("kim", "sentence_f1"), ("ud", "uas")])
def test_parses_agree_with_themselves(parses, protocol, measure):
    assert groundgram.evaluate(parses, parses, parses, protocol=protocol)[measure] == 100


@pytest.mark.parametrize(
    ("gold", "message"),
    [
        ({}, "nothing to score"),
        ({"gold_trees": TREES[:1]}, "parses has 2 sentences"),
        ({"gold_trees": [TREES[0], "(S (N a)))"]}, r"gold_trees\[1\]: this is not a bracketed"),
        ({"gold_deps": [HEADS[0], [0, 1]]}, r"gold_deps\[1\] has 2 heads for 8 tokens"),
        ({"gold_deps": [HEADS[0], [2, 1, *HEADS[1][2:]]]}, r"gold_deps\[1\]: .* cycle"),
        ({"gold_deps": HEADS, "protocol": "conll"}, "no protocol"),
    ],
)
def test_bad_gold_is_named(parses, gold, message):
    with pytest.raises(groundgram.InputError, match=message):
        groundgram.evaluate(parses, **gold)
