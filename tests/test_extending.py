"""A reader, a feature and an output are each one new file, as docs/architecture.md shows them."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.parser.treebank import as_conllu, demo_trees
from tests.running import CHECKOUT, run_command

FILES = re.findall(
    r"```python\n# (pipeline_pkg/\S+)\n(.*?)```",
    (CHECKOUT / "docs/architecture.md").read_text(),
    re.DOTALL,
)
_IS_READ = """
from pathlib import Path
from pipeline_pkg.parser.ensemble import Ensemble
network = Ensemble.load(Path("out/models/transfer/1/reader")).members[0]
assert network.features["doubling"].linear.weight.any()
"""

pytestmark = pytest.mark.xdist_group("extending")


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """A copy of the project with those files, and a run of it on subtitles and examples."""
    folder = tmp_path_factory.mktemp("extended")
    shutil.copytree(
        CHECKOUT,
        folder,
        ignore=shutil.ignore_patterns(".*", "tests", "results"),
        dirs_exist_ok=True,
    )
    for name, code in FILES:
        (folder / name).write_text(code)
    cue = "{}\n00:00:01,000 --> 00:00:02,000\n{}\n\n"
    (folder / "a.srt").write_text(
        cue.format(1, "a girl holds\na kite .") + cue.format(2, "the dog sits .")
    )
    examples = re.sub(r"(\t(\w+)\t)_(\t_\t\d)", r"\1my-\2\3", as_conllu(demo_trees("dev")[:40]))
    (folder / "b.conllu").write_text(examples)
    options = ["--text", "a.srt", "--examples", "b.conllu", "--encoder", "none", "--out", "out"]
    result = run_command("run", *options, "--", "corpus.conllu", cwd=folder)
    assert result.returncode == 0, result.stderr
    return folder


def test_a_reader(extended):
    text = (extended / "out/corpus.conllu").read_text()
    assert "# text = a girl holds a kite .\n" in text and "# time = 00:00:01,000 -->" in text


def test_a_feature(extended):
    subprocess.run([sys.executable, "-c", _IS_READ], cwd=extended, check=True)


def test_an_output(extended):
    text = (extended / "out/corpus.conllu").read_text()
    assert "\tgirl\t_\tNOUN\tmy-NOUN\t" in text and "# model_labelled = UPOS XPOS HEAD" in text
