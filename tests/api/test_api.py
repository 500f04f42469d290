import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import torch
from nltk import Tree

import groundgram
from pipeline_pkg.charts.lexicalised import batched
from tests.running import CHECKOUT

MODEL = Path(__file__).parents[1] / "fixtures/v1/models/groundgram"
TEXT = "A girl (with a hat) holds a red kite."


@pytest.fixture(scope="module")
def model():
    return groundgram.load(str(MODEL))


def test_python_gives_what_the_command_gives(model, command, write):
    lines = [TEXT, "", "kite", "?!", "<b> & 🙂"]
    output = command("parse", "--model", MODEL, "--format", "jsonl", write("a", "\n".join(lines)))[
        1
    ]
    for parsed, record in zip(
        model.parse(lines), map(json.loads, output.splitlines()), strict=True
    ):
        assert (parsed.tokens, parsed.heads) == (record["tokens"], record["heads"])
        assert parsed.tree == Tree.fromstring(record["tree"] or "(X)")
        for span in record["spans"] if len(parsed.tokens) > 3 else ():
            if span["end"] < len(parsed.tokens):
                found = parsed.marginals.spans[span["start"], span["end"]]
                assert found == pytest.approx(span["probability"], abs=1e-3)
        for token, certainty in enumerate(record["head_probabilities"]):
            found = parsed.marginals.arcs[token, parsed.heads[token]]
            assert found == pytest.approx(certainty or 0, abs=1e-3)


def test_trees_draw_themselves_and_text_stays_text(model):
    tokens = ["<script>", "a&b", "kite\x07"]
    [parsed] = model.parse([tokens])
    texts = list(ElementTree.fromstring(parsed._repr_svg_()).itertext())
    assert {"<script>", "a&b", "kite\ufffd"} < set(texts)
    assert "kite" in model.parse(TEXT)[0].tree._repr_svg_()


def test_a_long_sentence_is_marked_and_a_bad_option_is_named(model):
    with pytest.warns(UserWarning, match="over 64 words"):
        assert model.parse([["a"] * 65])[0].is_fallback
    with pytest.raises(groundgram.InputError, match="no decoder"):
        model.parse([TEXT], decoder="best")


def test_parse_answers_before_its_input_ends_and_survives_a_closed_pipe():
    command = [sys.executable, "-m", "pipeline_pkg", "parse", "--tokenized", "--model", MODEL]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as run:
        print("a red kite", file=run.stdin, flush=True)
        assert "kite" in run.stdout.readline()
        run.stdout.close()
        print("a dog", file=run.stdin, flush=True)
        assert (run.wait(), run.stderr.read()) == (0, "")


def test_help_imports_no_library():
    code = "import sys, pipeline_pkg.cli.main as m; m._parser().format_help(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "argparse" in modules and not {"numpy", "torch", "pyarrow", "yaml"} & set(modules)


@pytest.mark.parametrize("device", ["mps", "cuda:7", "gpu"])
def test_a_device_that_cannot_be_used_is_refused(device):
    with pytest.raises(groundgram.InputError, match=device):
        groundgram.load(device=device)


@pytest.mark.parametrize("name", ["cpcfg", "dmv", "groundgram"])
def test_a_model_parses_in_inference_mode_and_after_it(name):
    with torch.inference_mode():
        model = groundgram.load(CHECKOUT / "tests/fixtures/v1/models" / name)
        if name == "groundgram":
            model._pipeline.grammar.chart = batched
        [inside] = model.parse("a red kite flies", decoder="mbr")
        assert max(part.max() for part in inside.marginals) > 0.2
    assert inside.heads == model.parse("a red kite flies", decoder="mbr")[0].heads
