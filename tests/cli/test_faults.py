"""Each fault gets one clear line, and no traceback."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file, save_file

from pipeline_pkg.charts import compiling
from tests.running import CHECKOUT, wait_for

MODELS = CHECKOUT / "tests/fixtures/v1/models"


@pytest.fixture
def refusal(command, write):
    def call(folder):
        status, output, errors = command("parse", "--model", folder, write("a", "a red kite"))
        assert (status, output, errors.count("\n")) == (1, "", 1)
        return errors

    return call


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("experiment.model.nonterminals", 10**9, "nonterminals cannot be"),
        ("experiment.model.dimensions", 2048, "does not have the sizes"),
        ("experiment.model.preterminals", -1, "preterminals cannot be"),
        ("experiment.model.dimensions", "eight", "dimensions cannot be"),
        ("experiment.parsing.decoder", "best", "decoder cannot be"),
        ("experiment.priors.late.weight", float("nan"), "damaged"),
        ("experiment.priors.late.weight", 1e300, "weight cannot be"),
        ("experiment.priors", [], "damaged"),
        ("experiment", 3, "damaged"),
        ("language", None, "damaged"),
        ("language", "qq", "no language 'qq'"),
    ],
)
def test_damaged_settings(refusal, tmp_path, key, value, message):
    path = shutil.copytree(MODELS / "groundgram", tmp_path / "copy") / "settings.json"
    section = settings = json.loads(path.read_text())
    *above, last = key.split(".")
    for name in above:
        section = section[name]
    section[last] = value
    path.write_text(json.dumps(settings))
    assert message in refusal(path.parent)


@pytest.mark.parametrize("size", [0, 10**9])
def test_an_ensemble_of_an_absurd_size(refusal, tmp_path, size):
    path = shutil.copytree(MODELS / "ensemble", tmp_path / "copy") / "settings.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"size": size}))
    assert "copy" in refusal(path.parent)


@pytest.mark.parametrize("name", ["groundgram", "dmv"])
def test_weights_that_are_not_numbers(refusal, tmp_path, name):
    path = shutil.copytree(MODELS / name, tmp_path / "copy") / "weights.safetensors"
    weights = {key: tensor.clone() for key, tensor in load_file(path).items()}
    next(iter(weights.values())).view(-1)[0] = torch.nan
    save_file(weights, path)
    assert "NaN" in refusal(path.parent)


def test_a_huge_line(command, write):
    status, _, errors = command("parse", write("a", "a kite\n" + "a " * 600_000))
    assert status == 1 and "line 2: it has over 1,000,000 characters" in errors


def test_kernels_compile_where_no_cache_can_be_written(monkeypatch):
    def add(a, b):
        return a + b

    monkeypatch.setattr("numba.core.caching.CacheImpl._locator_classes", [])
    assert compiling.compiler()(add)(1, 2) == 3


def interrupted(arguments, is_ready):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(
        [sys.executable, "-m", "pipeline_pkg", *arguments],
        text=True,
        start_new_session=True,
        # A test run in the background may have been told to ignore it.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **pipes,
    ) as run:
        is_ready(run)
        os.killpg(run.pid, signal.SIGINT)
        return run.wait(60), run.stderr.read()


def test_ctrl_c_in_a_command():
    def has_answered(run):
        print("a kite", file=run.stdin, flush=True)
        run.stdout.readline()

    assert interrupted(["parse", "--tokenized"], has_answered) == (
        130,
        "groundgram: interrupted.\n",
    )


@pytest.mark.parametrize("sign", ["run-config.yaml", "logs/language.log"])
def test_ctrl_c_in_a_run(tmp_path, sign):
    arguments = ["run", "--out", tmp_path]
    status, errors = interrupted(arguments, lambda _: wait_for((tmp_path / sign).exists, sign))
    assert status == 130 and errors.splitlines()[-1].startswith("groundgram: interrupted.")
    assert "Traceback" not in errors and len(errors.splitlines()) <= 2


def test_a_full_disk_gets_one_line(write):
    with Path("/dev/full").open("w") as full:
        command = [
            sys.executable,
            "-m",
            "pipeline_pkg",
            "parse",
            "--tokenized",
            write("a", "a cat"),
        ]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1) and "No space" in result.stderr


def test_a_kernel_is_compiled_again_when_one_that_it_calls_changes(tmp_path, write):
    package = shutil.copytree(
        CHECKOUT / "pipeline_pkg",
        tmp_path / "pipeline_pkg",
        ignore=shutil.ignore_patterns("*.safe*", "__pycache__"),
    )
    kernels, start = (
        package / "charts/lexicalised/kernels",
        "from pipeline_pkg.charts.compiling import compiler\n",
    )
    (kernels / "outer.py").write_text(
        f"{start}from .inner import one\nouter = compiler()(lambda: one())"
    )
    script = "from pipeline_pkg.charts.lexicalised.kernels.outer import outer; print(outer())"
    for value in "12":
        (kernels / "inner.py").write_text(f"{start}one = compiler()(lambda: {value})")
        assert (
            subprocess.check_output([sys.executable, "-B", "-c", script], cwd=tmp_path)
            == f"{value}\n".encode()
        )
