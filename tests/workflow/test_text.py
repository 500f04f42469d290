"""`groundgram run --text`, as a user meets it."""

import os
import subprocess
import sys
from random import Random

import pandas as pd
import pytest
import spacy
from pipeline_pkg.io.trees.conll import read_conll
from pipeline_pkg.store.examples import load_examples
from udtools import udeval

import groundgram
from pipeline_pkg.doc.universal import TAGS
from pipeline_pkg.parser.pretrain.trees import words_of
from pipeline_pkg.parser.stages import correct
from pipeline_pkg.store.networks import read_adaptation
from pipeline_pkg.treebank import examples
from tests.parser.treebank import as_conllu, demo_trees
from tests.running import jobs_in, run_command

TREES = demo_trees("dev")[:120]
LINES = [" ".join(line[:-1]) + "." for line in words_of(TREES)]
LINES += ["Yes", "?!", "<b>A</b> kite, then.", "the dog and " * 80 + "cats", "a " * 251]
QUICK = ["--set", "training.max_sentences=200", "--set", "device=cpu", "--cores", "1"]
OPTIONS = [
    "--text",
    "a.txt",
    "--test-deps",
    "gold.conllu",
    "--protocol",
    "ud",
    "--out",
    "out",
    *QUICK,
]


@pytest.fixture(scope="module")
def text_run(encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("text")
    (folder / "a.txt").write_text("\r\n\r\n".join(LINES))
    (folder / "gold.conllu").write_text(as_conllu(demo_trees("test")[:60]))
    result = run_command("run", *OPTIONS, cwd=folder)
    assert result.returncode == 0, result.stderr
    return folder, result


def sentences_in(path):
    return [tokens for _, tokens in read_conll(path)]


def test_the_whole_text_is_parsed_in_order_as_valid_conllu(text_run):
    path = text_run[0] / "out/corpus.conllu"
    found = sentences_in(path)
    assert ["".join(t.word for t in own) for own in found] == [
        line.replace(" ", "") for line in LINES
    ]
    validator = [sys.executable, "-m", "udtools.cli", "--lang", "ud", "--level", "2", path]
    result = subprocess.run(validator, capture_output=True, text=True)
    assert "PASSED" in result.stderr, result.stderr
    blocks = path.read_text().split("\n\n")
    assert [i for i, block in enumerate(blocks) if "FALLBACK" in block] == [len(LINES) - 1]
    assert sum(token.relation == "det" for token in found[-2]) > 70


def test_the_run_warns_of_a_small_text_and_of_a_flat_parse(text_run):
    assert "About 10,000 are enough" in text_run[1].stderr
    assert "Sentences of over 250 tokens, with a flat parse: 1\n" in text_run[1].stderr


def test_gold_alone_scores_the_model_beside_the_trivial_parsers(text_run, command, write):
    folder, result = text_run
    scores = pd.read_parquet(folder / "out/scores.parquet").set_index("experiment")
    assert scores.das["transfer"] > 80 > 45 > scores.das[["next_word", "previous_word"]].max()
    assert scores.las["transfer"] > 70 and scores.upos["transfer"] > 90
    assert "other languages' trees and the encoder FacebookAI/xlm-roberta-base" in result.stdout
    # The stored model, through `parse` and the official scorer, gives the same figures.
    text = write(
        "a", "\n".join(" ".join(t.word for t in s) for s in sentences_in(folder / "gold.conllu"))
    )
    _, output, _ = command(
        "parse", "--model", folder / "out/models/transfer/1", "--format", "conllu", text
    )
    files = folder / "gold.conllu", write("found", output)
    official = udeval.evaluate(*(udeval.load_conllu_file(str(file)) for file in files))
    for measure in ("uas", "las", "upos"):
        assert scores[measure]["transfer"] == pytest.approx(
            100 * official[measure.upper()].f1, abs=0.3
        )


def test_the_report_lets_a_speaker_judge(text_run):
    page = (text_run[0] / "out/report/index.html").read_text()
    for text in ["object after verb", "adposition before noun", "is familiar to the encoder"]:
        assert text in page
    assert "<b>" not in page and "Published" not in page
    tags = pd.read_csv(text_run[0] / "out/report/tables/tags_transfer.csv", index_col=0)
    assert set(tags.Commonest["DET"].split(", ")[:2]) == {"a", "the"}


def test_python_and_spacy_give_tags_relations_and_phrase_labels(text_run):
    folder = text_run[0] / "out/models/transfer/1"
    parsed, long = groundgram.load(folder).parse(["A girl holds a kite in the park.", LINES[-2]])
    assert parsed.tags == "DET NOUN VERB DET NOUN ADP DET NOUN PUNCT".split()
    assert parsed.relations[:3] == ["det", "nsubj", "root"]
    assert {tree.label() for tree in parsed.tree.subtrees()} > {"S", "NP", "VP", "PP"}
    for own in (parsed, long):
        assert own.marginals.arcs[0].sum() == pytest.approx(1, abs=0.01) and not own.is_fallback
    nlp = spacy.blank("en")
    nlp.add_pipe("groundgram", config={"model": str(folder)})
    doc = nlp("A girl holds a kite in the park.")
    assert [t.pos_ for t in doc] == parsed.tags and [
        t.dep_.lower() for t in doc
    ] == parsed.relations


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (["--heads", "function"], "adapt"),
        (
            ["--set", "transfer.rounds=1", "--set", "recipes.transfer.priors.learnt_arcs.weight=3"],
            "train",
        ),
        (["--max-words", "8"], "evaluate"),
        (["--experiments", "light"], "distil"),
    ],
)
def test_a_later_setting_never_encodes_the_text_again(text_run, change, expected):
    result = run_command("run", *OPTIONS, *change, "--", "-n", cwd=text_run[0])
    output = result.stdout + result.stderr
    assert expected in jobs_in(output) and "logs/encode/train" not in output


def test_examples_run_only_the_stages_after_encoding_and_no_training(text_run, write):
    options = ["--examples", write("examples.conllu", as_conllu(TREES[:3]))]
    result = run_command("run", *OPTIONS, *options, "--", "-n", cwd=text_run[0])
    jobs = jobs_in(result.stdout + result.stderr)
    assert {"correct", "cues", "parse", "corpus", "review", "publish"} <= jobs.keys()
    assert not {"tokenise", "encode", "adapt", "train"} & jobs.keys()


def test_an_example_from_outside_the_text_is_encoded_like_one_inside(text_run, write, tmp_path):
    built, trees = text_run[0] / "out/artifacts", [TREES[0], demo_trees("test")[0]]
    open_trees = [[node._replace(tag="_") for node in tree] for tree in trees]
    examples.run([write("given.conllu", as_conllu(open_trees))], tmp_path / "given")
    files = built / "readers/transfer", built / "tokens/train.parquet"
    encodings = [built / "encodings/train/0-of-1.parquet"]
    correct.run(tmp_path / "given", *files, tmp_path / "reader", tmp_path / "whole", encodings)
    completed = load_examples(tmp_path / "whole")
    assert [own.tags for own in completed] == [[node.tag for node in tree] for tree in trees]


def test_a_large_file_is_encoded_in_shards(write, tmp_path):
    options = ["--text", write("a.txt", "a b\n" * 500), "--set", "encoder.shard_size=400"]
    result = run_command("run", *options, "--out", tmp_path / "out", "--", "-n")
    assert jobs_in(result.stdout + result.stderr)["encode"] == 3


def test_without_an_encoder_nothing_is_fetched_and_no_label_of_the_text_is_read(write, tmp_path):
    random = Random(0)
    scrambled = [
        [
            n._replace(tag=random.choice(TAGS), head=random.randrange(-1, 30), relation="x")
            for n in tree
        ]
        for tree in TREES
    ]
    # A module in the way, so that anything that could reach the hub fails.
    write("huggingface_hub.py", "raise SystemExit('the hub was imported')")
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    options = ["run", "--encoder", "none", "--heads", "function", *QUICK, "--out"]
    for name, trees, target in [
        ("a", TREES, "corpus.conllu"),
        ("b", scrambled, "artifacts/tokens/train.parquet"),
    ]:
        text = write(f"{name}.conllu", as_conllu(trees))
        result = run_command(
            *options, tmp_path / name, "--text", text, "--", target, env=environment
        )
        assert result.returncode == 0, result.stderr
    # Every later stage reads the text through this file alone.
    assert (tmp_path / "a" / target).read_bytes() == (tmp_path / "b" / target).read_bytes()
    assert words_of(sentences_in(tmp_path / "a/corpus.conllu")) == words_of(TREES)
    adaptation = read_adaptation(tmp_path / "a/artifacts/readers/transfer")
    assert (adaptation.heads, adaptation.encoder) == ("function", None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--text", "absent.txt"], "absent.txt is not a file"),
        (["--text", __file__, "--captions", __file__], "Give one"),
        (["--text", __file__, "--encoder", "bert-base-cased"], "not a folder with a copy of"),
        (["--text", __file__, "--dev-deps", __file__, "--protocol", "kim"], "Give --dev-trees"),
        (["--text", __file__, "--set", "transfer.networks=."], "has no whole networks.json"),
        (["--text", __file__, "--examples", "absent.conllu"], "absent.conllu is not a file"),
        (["--examples", __file__], "Only the learnt cues take examples"),
        (["--experiments", "light", "--set", "recipes.light.teacher=lpcfg"], "Make transfer its"),
        (["--heads", "content"], "Add --experiments transfer"),
        (["--preset", "cues"], "Give it with --data"),
    ],
)
def test_a_mistake_is_named_before_any_work(command, tmp_path, options, message):
    status, _, errors = command("run", "--out", tmp_path, *options)
    assert status == 1 and message in errors
