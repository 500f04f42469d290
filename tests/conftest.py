import os
import shutil
import subprocess
from pathlib import Path

import pytest
import torch
from hypothesis import settings

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.cli.main import main
from pipeline_pkg.config.loading import load_preset
from pipeline_pkg.parser.encoder import TextEncoder
from pipeline_pkg.store.corpus import Corpus
from pipeline_pkg.store.sentences import read_sentences
from tests.learning import train_on
from tests.running import CHECKOUT, SMALL_RUN, corpus_of, pip

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=12, database=None)
settings.load_profile("quick")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture
def shared():
    if not SHARED.is_dir():
        pytest.skip("the public data is not beside the checkout")
    return SHARED


@pytest.fixture
def write(tmp_path):
    def write_file(name, text):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write_file


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep the tests that share an installation or the encoder on one worker."""
    for item in items:
        if "installed" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("installed"))
        elif "encoder" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("encoder"))


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """A folder with a copy of the project in `source`, and its wheel in `site packages`."""
    folder = tmp_path_factory.mktemp("installed")
    ignored = shutil.ignore_patterns(".*", "__pycache__", "results", "out", "dist", "tests")
    shutil.copytree(CHECKOUT, folder / "source", ignore=ignored)
    pip("wheel", "--wheel-dir", folder, folder / "source")
    pip("install", "--no-compile", "--target", folder / "site packages", *folder.glob("*.whl"))
    # Numba would take a minute to compile the same kernels again, so the two share its cache.
    for name in ("pipeline_pkg/charts", "pipeline_pkg/charts/lexicalised/kernels"):
        ours, theirs = CHECKOUT / name, folder / "site packages" / name
        for file in ours.glob("*.py"):
            shutil.copystat(file, theirs / file.name)
        (ours / "__pycache__").mkdir(exist_ok=True)
        (theirs / "__pycache__").symlink_to(ours / "__pycache__")
    return folder


@pytest.fixture(scope="session")
def demo_run(installed):
    """The demo, built once by the wheel's command, at a small budget and in an awkward folder."""
    site, out = installed / "site packages", installed / "a user's {demo} run"
    result = subprocess.run(
        [site / "bin/groundgram", "run", "--out", out, "--cores", "1", *SMALL_RUN],
        cwd=installed,
        env=os.environ | {"PYTHONPATH": str(site)},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    assert str(site / "pipeline_pkg/bundled") in (out / "logs/snakemake.log").read_text()
    (installed / "console.txt").write_text(result.stderr + result.stdout)
    return out


@pytest.fixture
def command(capsys, monkeypatch):
    """Run a subcommand in this process, for its exit status, output and errors."""
    # A `run` that got as far as Snakemake would replace the test process.
    monkeypatch.setattr(os, "execv", lambda *_: pytest.fail("use run_command to run the workflow"))

    def call(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return call


@pytest.fixture(scope="session")
def dev(demo_run):
    return list(Corpus(corpus_of(demo_run, "dev")))


@pytest.fixture(scope="session")
def gold(demo_run):
    return list(read_sentences(demo_run / "artifacts/gold/dev.parquet"))


@pytest.fixture
def trained(demo_run, tmp_path):
    def build(folder, settings, seed=1, **more):
        return train_on(demo_run, tmp_path / folder, settings, seed, **more)

    return build


@pytest.fixture(scope="session")
def encoder():
    try:
        return TextEncoder(load_preset("text")["encoder"]["model"], torch.device("cpu"))
    except InputError as error:
        if os.getenv("CI"):
            raise
        pytest.skip(str(error))
