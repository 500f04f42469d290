"""The grammar that has seen no tree, from a text to its commands."""

import json

from nltk import Tree

from pipeline_pkg.base.files import write_lines
from pipeline_pkg.grammar.storage import load_parser
from pipeline_pkg.io.text import read_lines
from pipeline_pkg.store.results import SCORES
from tests.running import run_command


def scores_on(trees, out, *options):
    options += "--experiments", "unsupervised", "--protocol", "kim", "--out", out
    result = run_command("run", "--text", trees, "--test-trees", trees, *options)
    assert result.returncode == 0, result.stderr
    return {row["experiment"]: row["sentence_f1"] for row in SCORES.rows(out / "scores.parquet")}


def test_on_real_prose_it_beats_branching(shared, tmp_path):
    lines = read_lines(shared / "data/phrases/en_gum/dev.trees.gz")
    write_lines(tmp_path / "text.trees", [line for line in lines if len(line.split()) < 60])
    found = scores_on(tmp_path / "text.trees", tmp_path / "out", "--set", "cues.punctuation=true")
    assert found["unsupervised"] > found["right_branching"] + 3


def test_it_finds_the_direction_and_is_a_grammar(demo_run, tmp_path, command):
    def mirrored(tree):
        return tree if isinstance(tree, str) else Tree(tree.label(), map(mirrored, tree[::-1]))

    trees, out = (
        map(Tree.fromstring, read_lines(demo_run / "data/demo/dev_trees.txt")),
        tmp_path / "out",
    )
    write_lines(tmp_path / "text.trees", (mirrored(tree).pformat(10**6) for tree in trees))
    found = scores_on(tmp_path / "text.trees", out)
    assert found["unsupervised"] > found["right_branching"] + 20

    model, text = out / "models/unsupervised/1", tmp_path / "text.txt"
    assert {each.reads_punctuation for each in load_parser(model).pauses} == {False}
    assert "has seen no tree" in (model / "card.md").read_text()
    text.write_text("drum a holds girl the\ndrum , a holds , girl the\nthe girl holds a drum\n")
    asked = [("parse", "--format", "jsonl", text), ("score", text), ("grammar",)]
    asked += [("sample", "--number", "3", "--format", "brackets")]
    outputs = [command(name, "--model", model, *more)[1] for name, *more in asked]
    plain, marked, _ = map(json.loads, outputs[0].splitlines())
    assert list(filter(None, marked["head_probabilities"])) == plain["head_probabilities"]
    first, _, backwards = (json.loads(row)["log_probability"] for row in outputs[1].splitlines())
    assert first > backwards
    assert " -> " in outputs[2] and len(outputs[3].splitlines()) == 3
