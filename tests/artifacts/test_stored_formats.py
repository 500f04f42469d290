"""What a release stored must open in every later one. Add to tests/fixtures, but never rebuild."""

import json
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import pytest

from pipeline_pkg import artifacts
from pipeline_pkg.artifacts.parquet import Artifact

FIXTURES = Path(__file__).parents[1] / "fixtures" / "v1"
BASELINES = ["dmv", "vgnsl", "kojima", "cpcfg", "vcpcfg", "random"]
KINDS = {
    item.name: item
    for module in iter_modules(artifacts.__path__, "pipeline_pkg.artifacts.")
    for item in vars(import_module(module.name)).values()
    if isinstance(item, Artifact)
}


@pytest.mark.parametrize("name", KINDS)
def test_each_artifact_opens_whole(name):
    table = KINDS[name].table(FIXTURES / "artifacts" / f"{name}.parquet")
    assert len(table) > 0
    assert table.schema.equals(KINDS[name].schema)


@pytest.mark.parametrize("name", ["groundgram", "combined_non_root", "ensemble", *BASELINES])
def test_each_model_parses_as_it_did(command, name):
    model, text = FIXTURES / "models" / name, FIXTURES / "sentences.txt"
    _, output, _ = command("parse", "--model", model, "--tokenized", "--format", "jsonl", text)
    stored = (FIXTURES / f"{name}.jsonl").read_text().splitlines()
    for line, expected in zip(output.splitlines(), map(json.loads, stored), strict=True):
        found = json.loads(line)
        assert (found["tree"], found["heads"]) == (expected["tree"], expected["heads"])
        certainty = pytest.approx(expected["head_probabilities"], abs=1e-3)
        assert found["head_probabilities"] == certainty


@pytest.mark.parametrize("name", KINDS)
def test_show_prints_each_artifact(command, name):
    status, output, _ = command("show", FIXTURES / "artifacts" / f"{name}.parquet")
    assert status == 0 and f"{name}, format version 1" in output
    assert all(column in output for column in KINDS[name].columns)


def test_show_names_a_damaged_file(command, write):
    whole = (FIXTURES / "artifacts/tokens.parquet").read_bytes()
    status, _, errors = command("show", write("cut.parquet", whole[:-20]))
    assert status == 1 and "cut short or damaged" in errors
