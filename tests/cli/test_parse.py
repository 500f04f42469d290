import json
import shutil
import subprocess
import sys

import pytest
from nltk import Tree

from pipeline_pkg.doc.words import escape
from pipeline_pkg.io.tables import read_table
from pipeline_pkg.store.sentences import SENTENCES
from tests.running import run_command

AWKWARD = [
    "A girl , with a hat , eats a melon .",
    "",
    "dog",
    "... !",
    "( a WUG ) in\tthe f(x) 🐕 \\",
    "# a 12 -LRB- _",
    "a dog " * 40,
]


@pytest.fixture
def model(demo_run):
    return demo_run / "models/groundgram/1"


@pytest.fixture
def parsed(command, write, model):
    def call(lines, *options, folder=model):
        text = write("text", "".join(f"{line}\n" for line in lines))
        status, output, errors = command("parse", "--model", folder, *options, text)
        assert status == 0, errors
        return output

    return call


@pytest.mark.parametrize("decoder", ["viterbi", "mbr", "joint"])
def test_every_token_is_a_leaf_and_every_line_has_a_tree(parsed, decoder):
    trees = parsed(AWKWARD, "--tokenized", "--decoder", decoder).splitlines()
    leaves = [Tree.fromstring(tree).leaves() if tree else [] for tree in trees]
    assert leaves == [[escape(token) for token in line.split()] for line in AWKWARD]
    assert [tree.startswith("(FALLBACK") for tree in trees] == [False] * 6 + [True]


def test_conllu_keeps_tokens_as_typed_under_one_root(parsed):
    blocks = parsed(AWKWARD, "--tokenized", "--format", "conllu").split("\n\n")[:-1]
    for line, block in zip(filter(None, AWKWARD), blocks, strict=True):
        rows = [row.split("\t") for row in block.splitlines() if not row.startswith("#")]
        assert [row[1] for row in rows] == line.split()
        assert [len(row) for row in rows] == [10] * len(rows)
        assert [row[6] for row in rows].count("0") == 1
    assert blocks[0].count("HeadProb=") == 8
    assert "SpanProb=1-11:1.0000" in blocks[0]


def test_a_tree_is_drawn_in_text(parsed):
    lines = [*AWKWARD, "a \x1b[2J 北京 kite"]
    output = parsed(lines, "--tokenized", "--format", "tree")
    rows = [row.split() for row in output.splitlines()]
    assert all(line.replace("\x1b", "\ufffd").split() in rows for line in lines)
    assert "┴" in output and not {"\x1b", "\0"} & set(output)


def test_joint_brackets_and_heads_agree_and_have_posteriors(parsed):
    record = json.loads(parsed(AWKWARD[:1], "--tokenized", "--format", "jsonl"))
    for span in record["spans"]:
        inside = range(span["start"], span["end"])
        assert sum(record["heads"][word] - 1 not in inside for word in inside) == 1
        assert 0 < span["probability"] <= 1
    assert [p is None for p in record["head_probabilities"]] == [
        t in ",." for t in record["tokens"]
    ]


def test_raw_text_is_tokenised(parsed):
    tree = Tree.fromstring(parsed(["A worn-out kite (red), in the Barn."]))
    assert " ".join(tree.leaves()) == "A worn-out kite -LRB- red -RRB- , in the Barn ."


@pytest.mark.parametrize("experiment", ["groundgram", "combined_non_root"])
def test_a_copied_model_parses_as_the_pipeline_did(parsed, demo_run, write, tmp_path, experiment):
    folder = shutil.copytree(demo_run / "models" / experiment / "1", tmp_path / "copy")
    table = read_table(demo_run / "data/demo/dev_frames.tsv", ["image_id", "frame"])
    frames = dict(cells for _, cells in table)
    rows = list(SENTENCES.rows(demo_run / "artifacts/tokens/dev.parquet"))
    lines = write("frames", "".join(frames.get(row["image_id"], "") + "\n" for row in rows))

    def certainty(*options):
        text = [" ".join(row["words"]) for row in rows]
        output = parsed(text, "--tokenized", "--format", "jsonl", *options, folder=folder)
        return [p for line in output.splitlines() for p in json.loads(line)["head_probabilities"]]

    (stored,) = (demo_run / "parses" / experiment / "1").iterdir()
    expected = pytest.approx(
        [p for row in SENTENCES.rows(stored) for p in row["head_probabilities"]], abs=2e-4
    )
    assert certainty("--frames", lines) == expected
    assert certainty("--frames", lines, "--no-priors") != expected
    assert (certainty() == expected) == (experiment == "groundgram")


@pytest.mark.parametrize(("frames", "message"), [("", "ends before"), ("\na_b_c\n", "more frames")])
def test_frames_must_match_the_sentences(command, write, model, frames, message):
    files = write("frames", frames), write("text", "a dog\n")
    status, _, errors = command("parse", "--model", model, "--tokenized", "--frames", *files)
    assert status == 1 and message in errors


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("weights.safetensors", "cut", "cut short"),
        ("settings.json", "{", "damaged"),
        ("settings.json", '{"format_version": 99}', "newer format"),
        ("vocabulary.parquet", "", "damaged"),
    ],
)
def test_a_damaged_model_says_so(command, model, tmp_path, name, content, message):
    copy = shutil.copytree(model, tmp_path / "copy")
    (copy / name).write_text(content)
    status, _, errors = command("parse", "--model", copy)
    assert status == 1 and message in errors


def test_standard_input_and_a_warning_past_the_limit(model):
    result = run_command(
        "parse", "--model", model, "--tokenized", input="\ufeffa dog\r\n" + "a " * 65
    )
    assert Tree.fromstring(result.stdout.splitlines()[0]).leaves() == ["a", "dog"]
    assert "line 2 has 65 words" in result.stderr


def test_training_and_tokenised_parsing_need_no_text_or_workflow_library(model):
    script = """
import sys
for name in "spacy snakemake nltk fasttext".split():
    sys.modules[name] = None
import pipeline_pkg.cli.bench, pipeline_pkg.runner.job, pipeline_pkg.grammar.stages.train
from pipeline_pkg.cli.main import main
main(["parse", "--tokenized", "--model", sys.argv[1]])
"""
    output = subprocess.check_output(
        [sys.executable, "-c", script, model], input="a dog", text=True
    )
    assert output == "(X (X a) (X dog))\n"
