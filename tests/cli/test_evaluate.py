import json
import re
import subprocess
import sys

import pandas as pd
import pytest

from tests.running import run_command

GOLD = (
    "(S (NP (D a) (N dog)) (VP (V eats) (NP (D a) (N pear))))\n(NP (N dogs))\n(NP (D a) (N cat))\n"
)


def conll(*sentences):
    return "".join(
        "".join(
            f"{i + 1}\t{w}\t_\t_\t_\t_\t{heads[i]}\tdep\t_\t_\n" for i, w in enumerate(text.split())
        )
        + "\n"
        for text, heads in sentences
    )


@pytest.fixture
def evaluate(command, write):
    def call(trees, dependencies):
        gold = conll(("a dog eats a pear .", "230533"), ("dogs", "0"), ("a cat", "20"))
        return command(
            *("evaluate", "--json", "--gold-trees", write("gold", GOLD)),
            *("--gold-deps", write("gold_deps", gold)),
            *("--trees", write("trees", trees), "--deps", write("deps", dependencies)),
        )

    return call


@pytest.mark.parametrize(("mark", "leaf"), [("", ""), (" .", " (PUNCT .)")])
def test_scores_worked_out_by_hand(evaluate, mark, leaf):
    trees = f"(X (X a) (X dog (X eats (X a pear))){leaf})\n(X a cat)\n"
    _, output, _ = evaluate(trees, conll(("a dog eats a pear" + mark, "202532"), ("a cat", "20")))
    # Two of three spans; five of seven heads, and one more reversed.
    expected = {"corpus_f1": 66.67, "sentence_f1": 83.33, "das": 71.43, "uas": 85.71}
    assert json.loads(output) == {"sentences": 2} | expected


@pytest.mark.parametrize(
    ("trees", "message"),
    [
        ("(X a cat)\n", "has 1 sentences, but the gold has 3"),
        ("(X a dog)\n(X a cat)\n", "line 1: the parse has .no token. where the gold has .eats."),
    ],
)
def test_predictions_that_do_not_fit_are_refused(evaluate, trees, message):
    status, output, errors = evaluate(trees, "")
    assert (status, output) == (1, "") and re.search(message, errors)


@pytest.mark.parametrize("system", ["combined_root", "combined_non_root"])
def test_the_reference_scorer_agrees_on_the_authors_parses(command, shared, system):
    data = shared / "data/mscoco"
    arguments = [
        data / "test_trees.txt",
        *("--trees", data / f"reference/{system}_test_trees.txt"),
        *("--gold-deps", data / "test_deps.conllx"),
        *("--deps", data / f"reference/{system}_test.conllu"),
    ]
    expected = subprocess.check_output([sys.executable, shared / "tools/score.py", *arguments])
    _, output, _ = command("evaluate", "--json", "--gold-trees", *arguments)
    assert json.loads(output) == pytest.approx(json.loads(expected), abs=0.001)


def test_parses_in_the_wrong_order_name_the_first_word_that_differs(command, write):
    lines = ["(X (X a hen) sits)", "(X (X A cow) lies)"]
    options = ["evaluate", "--gold-trees", write("gold", "\n".join(lines)), "--trees"]
    errors = command(*options, write("a", "\n".join(lines[::-1])))[2]
    assert "line 1: the parse has 'cow' where the gold has 'hen'" in errors
    assert command(*options, write("a", "\n".join(lines).replace("hen", "<unk>")))[0] == 0


def test_gold_punctuation_counts_as_it_does_in_a_run(command, write, tmp_path):
    trees = write("gold", "(S (NP (D a) (N hen)) (, ,) (VP (V eats) (NP (D a) (N pea))) (. .))")
    options = ["--experiments", "right_branching", "--set", "data.dev={captions: null}"]
    options += ["--set", "data.dev.dependencies=null", "--dev-trees", trees]
    result = run_command("run", "--out", tmp_path, *options, "--", "scores.parquet")
    assert result.returncode == 0, result.stderr
    expected = pd.read_parquet(tmp_path / "scores.parquet").corpus_f1[0]
    for text in ["(X a (X hen (X eats (X a pea))))", "(X a (X hen , (X eats (X a pea))) .)"]:
        output = command("evaluate", "--json", "--gold-trees", trees, "--trees", write("a", text))[
            1
        ]
        assert json.loads(output)["corpus_f1"] == round(expected, 2) == 66.67


def test_all_is_no_limit(command, write):
    words = 2000
    trees = write("a", "(S " + "(X a) " * words + ")\n(S (X a) (X b))")
    options = ["evaluate", "--gold-trees", trees, "--trees", trees, "--json"]
    assert json.loads(command(*options, "--max-words", "all")[1])["sentences"] == 2
    assert command("show", write("b", "a\n" * words), "--rows", "all")[1].count("a") == words
