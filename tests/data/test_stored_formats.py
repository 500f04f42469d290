"""What release 0.1 stored must open in every later one. Never rebuild tests/fixtures/v1."""

import json
from pathlib import Path

import pytest

from pipeline_pkg.data import artifacts, images
from pipeline_pkg.data.parquet import Artifact

FIXTURES = Path(__file__).parents[1] / "fixtures" / "v1"
KINDS = {
    item.name: item
    for module in (artifacts, images)
    for item in vars(module).values()
    if isinstance(item, Artifact)
}


@pytest.mark.parametrize("name", KINDS)
def test_each_artifact_opens_whole(name):
    table = KINDS[name].table(FIXTURES / "artifacts" / f"{name}.parquet")
    assert len(table) > 0
    assert table.schema.equals(KINDS[name].schema)


@pytest.mark.parametrize("name", ["groundgram", "combined_non_root", "ensemble"])
def test_each_model_parses_as_it_did(command, name):
    model, text = FIXTURES / "models" / name, FIXTURES / "sentences.txt"
    _, output, _ = command("parse", "--model", model, "--tokenized", "--format", "jsonl", text)
    stored = (FIXTURES / f"{name}.jsonl").read_text().splitlines()
    for line, expected in zip(output.splitlines(), map(json.loads, stored), strict=True):
        found = json.loads(line)
        assert (found["tree"], found["heads"]) == (expected["tree"], expected["heads"])
        certainty = pytest.approx(expected["head_probabilities"], abs=1e-3)
        assert found["head_probabilities"] == certainty
