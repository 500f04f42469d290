"""`groundgram run --text`, as a user meets it."""

import os
import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest
import spacy
from udtools import udeval

import groundgram
from pipeline_pkg.doc import Sentence
from pipeline_pkg.evaluate.protocols import Protocol
from pipeline_pkg.io.conllu import read_treebank
from pipeline_pkg.parser.correction import correct
from pipeline_pkg.parser.pretrain.trees import words_of
from pipeline_pkg.parser.stages.teaching import learn_examples
from pipeline_pkg.parser.transfer import TransferParser
from pipeline_pkg.store.networks import read_adaptation
from pipeline_pkg.store.sentences import read_sentences
from pipeline_pkg.treebank.lessons import gather
from tests.parser.treebank import adapted, as_conllu, demo_trees
from tests.running import jobs_in, run_command

TREES = demo_trees("dev")[:120]
LINES = [" ".join(line[:-1]) + "." for line in words_of(TREES)]
LINES += ["Yes", "?!", "<b>A</b> kite, then.", "the dog and " * 80 + "cats", "a " * 251]
QUICK = ["--set", "device=cpu", "--cores", "1"]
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
    return [sentence.tokens for sentence in read_treebank(path)]


def test_the_whole_text_is_parsed_in_order_as_valid_conllu(text_run):
    path = text_run[0] / "out/corpus.conllu"
    found = sentences_in(path)
    assert ["".join(t.form for t in sentence) for sentence in found] == [
        line.replace(" ", "") for line in LINES
    ]
    validator = [sys.executable, "-m", "udtools.cli", "--lang", "ud", "--level", "3", path]
    result = subprocess.run(validator, capture_output=True, text=True)
    assert "PASSED" in result.stderr, result.stderr
    blocks = path.read_text().split("\n\n")
    assert [i for i, block in enumerate(blocks) if "FALLBACK" in block] == [len(LINES) - 1]
    assert sum(token.deprel == "det" for token in found[-2]) > 70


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
        "a", "\n".join(" ".join(t.form for t in s) for s in sentences_in(folder / "gold.conllu"))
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
    for sentence in (parsed, long):
        assert (
            sentence.marginals.arcs[0].sum() == pytest.approx(1, abs=0.01)
            and not sentence.is_fallback
        )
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
        (["--set", "transfer.rounds=1", "--set", "model.grammar=true"], "train"),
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
    assert {"correct", "parse", "corpus", "review", "publish"} <= jobs.keys()
    assert not {"tokenise", "encode", "adapt", "train"} & jobs.keys()


def test_an_example_from_outside_the_text_is_encoded_like_one_inside(text_run, write, tmp_path):
    built, trees = text_run[0] / "out/artifacts", [TREES[0], demo_trees("test")[0]]
    open_trees = [[node._replace(tag="_") for node in tree] for tree in trees]
    gather([write("given.conllu", as_conllu(open_trees))], tmp_path, False, tmp_path / "given")
    files = built / "readers/transfer", built / "tokens/train.parquet"
    encodings = [built / "encodings/train/0-of-1.parquet"]
    learn_examples(tmp_path / "given", *files, tmp_path / "reader", tmp_path / "whole", encodings)
    completed = read_sentences(tmp_path / "whole")
    assert sorted(s.tags for s in completed) == sorted([n.tag for n in tree] for tree in trees)


def test_a_large_file_is_encoded_in_shards(write, tmp_path):
    options = ["--text", write("a.txt", "a b\n" * 500), "--set", "encoder.shard_size=400"]
    result = run_command("run", *options, "--out", tmp_path / "out", "--", "-n")
    assert jobs_in(result.stdout + result.stderr)["encode"] == 3


def test_without_an_encoder_nothing_is_fetched_and_a_scored_run_reads_no_gold(write, tmp_path):
    # A module in the way, so that anything that could reach the hub fails.
    write("huggingface_hub.py", "raise SystemExit('the hub was imported')")
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    gold = re.sub(r"(?m)^(\d+\t(\S+)\t)_(\t\w+\t)_\t_", r"\1\2\3NN\tCase=Nom", as_conllu(TREES))
    blank = re.sub(r"(?m)^(\d+\t\S+)\t.*", r"\1" + "\t_" * 8, gold)
    flat = re.sub(
        r"(?m)^(\d+)(\t\S+\t_\t_\t_\t_\t)_", lambda m: f"{m[1]}{m[2]}{int(m[1]) - 1}", blank
    )
    options = ["run", "--encoder", "none", "--heads", "function", "--protocol", "ud", *QUICK]
    parses = [f"parses/transfer/1/{split}.mbr.priors-on.parquet" for split in ("train", "test")]
    for name, text, scored in [("a", gold, gold), ("b", blank, flat)]:
        files = write(f"{name}.conllu", text), write(f"{name}-gold.conllu", scored)
        given = ["--text", files[0], "--test-deps", files[1], "--out", tmp_path / name]
        result = run_command(*options, *given, "--", *parses, env=environment)
        assert result.returncode == 0, result.stderr
    for file in parses:
        assert (tmp_path / "a" / file).read_bytes() == (tmp_path / "b" / file).read_bytes()
    adaptation = read_adaptation(tmp_path / "a/artifacts/readers/transfer")
    assert (adaptation.heads, adaptation.encoder) == ("function", None)


def test_capitals_change_no_tree(text_run):
    line = "The old farmer opened the gate and walked into the meadow."
    parses = groundgram.load(text_run[0] / "out/models/transfer/1").parse(
        [line, line.upper(), line.title()]
    )
    assert len({(*parsed.heads, *parsed.tags, *parsed.relations) for parsed in parses}) == 1


@pytest.mark.parametrize("action", ["score", "grammar", "sample"])
def test_without_a_grammar_the_setting_for_one_is_named(text_run, command, action):
    status, _, errors = command(action, "--model", text_run[0] / "out/models/transfer/1")
    assert status == 1 and "--set model.grammar=true" in errors


def test_corrections_are_not_lost_with_the_encoder(text_run, command, write, tmp_path):
    model = shutil.copytree(text_run[0] / "out/models/transfer/1", tmp_path / "model")
    parser = TransferParser.load(model / "reader")
    correct(parser, list(read_treebank(write("a.conllu", as_conllu(TREES[:2])))), [])
    parser.save(model / "reader")
    status, _, errors = command("parse", "--model", model, "--encoder", "none", write("b", "A cat"))
    assert status == 1 and "would lose them" in errors


def test_a_real_treebank_is_parsed_above_a_floor(shared, encoder):
    gold = list(read_treebank(shared / "data/treebanks/it_partut/test.conllu.gz"))
    for reader, floor in [(encoder, 84), (None, 55)]:
        parser = adapted([sentence.forms for sentence in gold], 2, encoder=reader)
        parses = parser.annotate([Sentence.of(sentence.forms) for sentence in gold], "mbr", True)
        assert Protocol("ud").score(gold, parses)["las"] > floor


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--text", "absent.txt"], "absent.txt is not a file"),
        (["--text", __file__, "--captions", __file__], "Give one"),
        (["--text", __file__, "--encoder", "bert-base-cased"], "not a folder with a copy of"),
        (["--text", __file__, "--dev-deps", __file__, "--protocol", "kim"], "Give --dev-trees"),
        (["--text", __file__, "--set", "transfer.networks=."], "has no whole networks.json"),
        (["--text", __file__, "--examples", "absent.conllu"], "absent.conllu is not a file"),
        (["--examples", __file__], "Only the neural parser takes examples"),
        (["--experiments", "light", "--set", "recipes.light.teacher=lpcfg"], "Make transfer its"),
        (["--heads", "content"], "Add --experiments transfer"),
        (["--preset", "cues"], "Give it with --data"),
    ],
)
def test_a_mistake_is_named_before_any_work(command, tmp_path, options, message):
    status, _, errors = command("run", "--out", tmp_path, *options)
    assert status == 1 and message in errors
