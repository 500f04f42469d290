"""The guide to priors and models of one's own, as it is written."""

import json
import re
import shutil

import numpy as np
import pytest

import groundgram
from pipeline_pkg.base.errors import InputError
from pipeline_pkg.grammar.stages.outside import place_scores
from pipeline_pkg.store.corpus import Corpus
from pipeline_pkg.store.outside import OutsideScores
from pipeline_pkg.store.results import SCORES
from pipeline_pkg.store.sentences import read_sentences
from tests.running import CHECKOUT, jobs_in, run_command

pytestmark = pytest.mark.xdist_group("installed")
GUIDE = (CHECKOUT / "docs/guides/extending.md").read_text()
BUDGET = ["--config", CHECKOUT / "tests/small.yaml", "--cores", "1"]


@pytest.fixture(scope="module")
def own(demo_run, tmp_path_factory):
    """A folder with the guide's files, and their run. The table has dev's heads, and one span."""
    folder = tmp_path_factory.mktemp("own")
    for text, name in re.findall(r"```\w+\n(# (mine\.\w+)\n.*?)```", GUIDE, re.DOTALL):
        (folder / name).write_text(text)
    (folder / "more.yaml").write_text(re.findall(r"```yaml\n(.*?)```", GUIDE, re.DOTALL)[-1])
    first = next(iter(Corpus([demo_run / "artifacts/tokens/train.parquet"])))
    rows = ["text,head,dependent,first,last,score", f'"{" ".join(first.forms)}",,,1,2,1']
    for sentence in read_sentences(demo_run / "artifacts/gold/dev.parquet"):
        text, arcs = " ".join(sentence.forms), enumerate(sentence.heads, 1)
        rows += [f'"{text}",{head + 1},{word},,,50' for word, head in arcs]
    (folder / "scores.csv").write_text("\n".join(rows))
    shutil.copytree(demo_run, folder / "own")
    files = ["--config", "mine.yaml", "--config", "more.yaml", "--scores", "scores.csv"]
    chosen = ["--code", "mine.py", "--experiments", "near,pairs,guided", "--out", "own"]
    result = run_command("run", *chosen, *files, *BUDGET, cwd=folder)
    assert result.returncode == 0, result.stderr
    return folder


def test_they_train_and_are_scored(own):
    das = {row["experiment"]: row["das"] for row in SCORES.rows(own / "own/scores.parquet")}
    assert das["guided"] > 95 and das["near"] > 0 and das["pairs"] > 0
    assert "another system's scores" in (own / "own/models/guided/1/card.md").read_text()


@pytest.mark.parametrize("name", ["near", "pairs"])
def test_a_model_runs_only_the_file_that_the_user_names(own, name, command, write, tmp_path):
    model = shutil.copytree(own / f"own/models/{name}/1", tmp_path / "model")
    (model / "mine.py").write_text("raise SystemExit")
    text = write("text.txt", "a dog sleeps\n")
    status, _, errors = command("parse", "--model", model, text)
    assert status == 1 and "give --code mine.py" in errors and "damaged" not in errors
    assert command("parse", "--model", model, "--code", own / "mine.py", text)[::2] == (0, "")
    assert groundgram.load(model, code=own / "mine.py").parse(["a dog"])[0].heads.count(0) == 1
    with pytest.raises(InputError, match="only if you name it"):
        groundgram.load(model)


def test_a_fault_in_the_file_is_reported_by_its_line(own, command, write):
    text, model = write("text.txt", "a dog sleeps\n"), own / "own/models/near/1"
    for source, message in {
        "def short(evidence):\n    return 1 / 0\n": "line 2: ZeroDivisionError",
        "\ndef short(:\n": "line 2: invalid syntax",
        "def shorts(evidence): ...\n": "Did you mean shorts?",
        "from groundgram.extending import *\nshort = lambda e: Parts(arc=e.ids)": "(1, 3, 3)",
        "from groundgram.extending import *\nshort = lambda e: Parts(e.ids + 1e999)": "infinity",
    }.items():
        status, _, errors = command(
            "parse", "--model", model, "--code", write("mine.py", source), text
        )
        assert status == 1 and message in errors


def test_an_edit_retrains_only_what_names_the_file(own, tmp_path):
    edited = tmp_path / "mine.py"
    edited.write_text((own / "mine.py").read_text() + "# edited\n")
    result = run_command("run", "--out", own / "own", "--code", edited, "--", "--dry-run")
    assert jobs_in(result.stdout + result.stderr)["train"] == 2


def test_a_prior_of_a_later_release_is_named(demo_run, tmp_path):
    model = shutil.copytree(demo_run / "models/combined_non_root/1", tmp_path / "model")
    settings = json.loads((model / "settings.json").read_text())
    settings["experiment"]["priors"]["rhyme"] = {}
    (model / "settings.json").write_text(json.dumps(settings))
    with pytest.raises(InputError, match=r"^This release has no prior 'rhyme'"):
        groundgram.load(model)


def test_scores_are_put_on_the_words_without_punctuation(demo_run, write, tmp_path):
    tokens = demo_run / "artifacts/tokens/train.parquet"
    words = next(iter(Corpus([tokens]))).words
    text, n = " ".join(["(", words[0].upper(), ")", *words[1:]]), len(words)
    rows = [
        ("1;4;;", "1,5"),
        ("2;4;;", "1"),
        ("1;3;;", "9"),
        (";;4;2", "-2"),
        (";;0;4", "3"),
        (";;3;2", "9"),
    ]
    table = "Text;First;Last;Head;Dependent;Score\n" + "".join(f"{text};{a};{b}\n" for a, b in rows)
    place_scores(write("scores.csv", table), tokens, tmp_path / "out")
    found, spans, arcs = OutsideScores(tmp_path / "out"), np.zeros((n, n)), np.zeros((n, n))
    spans[0, 1], arcs[1, 0], arcs[1, 1] = 1.5, -2, 3
    assert (found.of(words, "spans") == spans).all() and (found.of(words, "arcs") == arcs).all()
    assert not found.of(["un", "listed"], "arcs").any()
    assert words[1].encode() + b" " not in (tmp_path / "out").read_bytes()
    for row, message in {
        "a b;1;3;;;1": "line 2: 1 and 3 are no span of 2 tokens",
        "a b;1;2;1;2;1": "line 2: a row needs",
        "a b;1;2;;;nan": "line 2: expected a score",
        "qq zz;1;2;;;1": "scores no training sentence",
    }.items():
        with pytest.raises(InputError, match=message):
            place_scores(
                write("bad.csv", f"{table.splitlines()[0]}\n{row}"), tokens, tmp_path / "out"
            )
