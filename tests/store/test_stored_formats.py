"""What a release stored must open in every later one. Add to tests/fixtures, but never rebuild."""

import json
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import pandas as pd
import pyarrow.parquet as pq
import pytest

from pipeline_pkg import store as artifacts
from pipeline_pkg.store.networks import read_adaptation
from pipeline_pkg.store.parquet import Artifact

FIXTURES = Path(__file__).parents[1] / "fixtures"
TABLES = sorted(FIXTURES.glob("v*/artifacts/*.parquet"))
MODELS = sorted(FIXTURES.glob("v*/models/*"))
KINDS = {
    item.name: item
    for module in iter_modules(artifacts.__path__, "pipeline_pkg.store.")
    for item in vars(import_module(module.name)).values()
    if isinstance(item, Artifact)
}


# No stage writes these now. A run builds its own again, and `show` and pandas open them.
RETIRED = {"tokens", "gold", "parses", "examples", "shared_phrases"}


def title(path):
    return str(path.relative_to(FIXTURES))


def version_of(path):
    return int(pq.read_schema(path).metadata[b"groundgram.version"])


def test_every_version_of_every_kind_has_a_sample():
    versions = {(name, n + 1) for name, kind in KINDS.items() for n in range(kind.version)}
    assert {(p.stem, version_of(p)) for p in TABLES if p.stem not in RETIRED} == versions


@pytest.mark.parametrize("path", [p for p in TABLES if p.stem not in RETIRED], ids=title)
def test_each_artifact_opens_whole(path):
    table, stored = KINDS[path.stem].table(path), pq.read_table(path)
    assert table.schema.equals(KINDS[path.stem].schema)
    assert len(table) > 0 and table.select(stored.column_names).equals(stored)


PARSES = [(model, "sentences.txt", model.name) for model in MODELS]
PARSES += [(FIXTURES / "v4/models/transfer", "translated.tsv", "translated")]
PARSES += [(FIXTURES / "v4/models/corrected", "analysed.txt", "analysed")]


@pytest.mark.parametrize(
    ("model", "text", "name"), PARSES, ids=lambda x: title(x) if isinstance(x, Path) else x
)
def test_each_model_parses_as_it_did(command, request, model, text, name):
    if (model / "reader").is_dir() and read_adaptation(model / "reader").encoder:
        request.getfixturevalue("encoder")
    release = model.parents[1]
    options = ["--tokenized", "--format", "jsonl", release / text]
    _, output, _ = command("parse", "--model", model, *options)
    stored = (release / f"{name}.jsonl").read_text().splitlines()
    for line, expected in zip(output.splitlines(), map(json.loads, stored), strict=True):
        found = json.loads(line)
        for key in ("tree", "heads", "tags", "relations"):
            assert found.get(key) == expected.get(key)
        for key in {"lemmas", "xpos", "features"} & expected.keys():
            assert found[key] == expected[key]
        certainty = pytest.approx(expected["head_probabilities"], abs=1e-3)
        assert found["head_probabilities"] == certainty


@pytest.mark.parametrize("path", TABLES, ids=title)
def test_show_prints_each_artifact(command, path):
    status, output, _ = command("show", path, "--all")
    assert f"{len(pd.read_parquet(path)):,} rows" in output
    assert status == 0 and f"{path.stem}, format version {version_of(path)}" in output
    assert all(column in output for column in pq.read_schema(path).names)


def test_show_names_a_damaged_file(command, write):
    whole = (FIXTURES / "v1/artifacts/tokens.parquet").read_bytes()
    status, _, errors = command("show", write("cut.parquet", whole[:-20]))
    assert status == 1 and "cut short or damaged" in errors
