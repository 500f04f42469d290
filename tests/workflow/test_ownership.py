"""A run replaces only what it wrote, and content alone says what is stale."""

import os
import shutil

import pytest

from pipeline_pkg.base.files import digest, files_in
from pipeline_pkg.parser.pretrain.trees import words_of
from tests.parser.treebank import as_conllu, demo_trees
from tests.running import CHECKOUT, jobs_in, run_command
from tests.treebank.folder import blocks, edit

pytestmark = pytest.mark.xdist_group("ownership")

TREES = demo_trees("dev")[:12]
TEXT = "".join(" ".join(line) + "\n" for line in words_of(TREES))
QUICK = ["--encoder", "none", "--tokenized", "--set", "transfer.rounds=0", "--cores", "1"]


def run(out, *options):
    result = run_command("run", "--out", out, *options, cwd=out)
    assert result.returncode == 0, result.stderr
    return result.stdout + result.stderr


def contents(folder):
    return {path: digest(path) for path in files_in(folder) if ".snakemake" not in path.parts}


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    out = tmp_path_factory.mktemp("first")
    (out / "a.txt").write_text(TEXT)
    run(out, "--text", "a.txt", *QUICK)
    return out


@pytest.fixture
def out(first_run, tmp_path):
    """A copy, in which every file has a new time."""
    return shutil.copytree(first_run, tmp_path / "copy", copy_function=shutil.copy)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("corpus.conllu", ["--text", "corpus.conllu"], "is an input, but this run writes there"),
        ("corpus.conllu", [], "was not drafted by groundgram"),
        ("lexicon.mg", ["--minimalist"], "was not written by groundgram"),
        ("report/index.html", [], "was not written by groundgram"),
        ("report/tables/mine.csv", [], "was not written by groundgram"),
        ("models/transfer/1/a.conllu", ["--examples", "models/transfer/1/a.conllu"], "is an input"),
    ],
)
def test_a_file_of_the_users_is_refused_and_nothing_changes(tmp_path, name, options, message):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text(as_conllu(TREES))
    (tmp_path / "a.txt").write_text(TEXT)
    before, text = contents(tmp_path), ["--text", "a.txt"] * ("--text" not in options)
    result = run_command("run", "--out", ".", *text, *options, *QUICK, cwd=tmp_path)
    assert result.returncode == 1 and message in result.stderr
    assert result.stderr.count("\n") == 1 and contents(tmp_path) == before


def test_an_output_that_was_edited_is_not_replaced(out):
    (out / "models/transfer/1/card.md").write_text("My own card")
    result = run_command("run", "--out", out, "--heads", "function")
    assert result.returncode == 1 and "card.md has been changed" in result.stderr
    assert (out / "models/transfer/1/card.md").read_text() == "My own card"


def test_a_copy_with_new_times_is_up_to_date_and_remembers_its_settings(out):
    before = (out / "run-config.yaml").read_text()
    assert "Everything is up to date" in run(out)
    assert (out / "run-config.yaml").read_text() == before


def test_an_older_text_of_the_same_size_is_built_again(out):
    (out / "b.txt").write_text(TEXT.replace("the", "her"))
    os.utime(out / "b.txt", (0, 0))
    (out / "b.txt").replace(out / "a.txt")
    assert {"tokenise", "adapt", "corpus"} <= jobs_in(run(out, "--", "-n")).keys()


def test_copied_results_without_snakemakes_own_records_follow_new_settings(out, write):
    shutil.rmtree(out / ".snakemake")
    assert not jobs_in(run(out, "--text", write("same.txt", TEXT), "--", "-n")).keys() - {
        "report",
        "all",
    }
    jobs = jobs_in(run(out, "--heads", "function", "--", "-n"))
    assert "adapt" in jobs and "tokenise" not in jobs
    assert "tokenise" in jobs_in(run(out, "--text", write("b.txt", "A cat"), "--", "-n"))


def test_edits_and_examples_outlast_a_rerun_that_names_neither(out, write):
    edit(out / "corpus.conllu", 5, 1, upos="SYM")
    said = run(out, "--examples", write("b.conllu", as_conllu(TREES[:2])), "corpus.conllu")
    assert "it took 3 of your sentences as examples (2 whole and 1 in part)" in said
    assert "\tSYM\t" in blocks(out / "corpus.conllu")[5]
    assert "Everything is up to date" in run(out)
    assert (out / "corpus.conllu").read_text().count("# corrected = yes") == 2


def test_a_folder_of_368f6e2_goes_on_and_keeps_what_it_had(tmp_path):
    out = shutil.copytree(CHECKOUT / "tests/fixtures/v3/run", tmp_path / "out")
    config, [parses] = out / "run-config.yaml", out.glob("parses/*/*/*")
    config.write_text(config.read_text().replace("/data/story", f"{out}/story"))
    log = out / "logs/parse" / parses.relative_to(out / "parses").with_suffix(".log")
    log.parent.mkdir(parents=True)
    log.write_text("2026-01-01 00:00:00,000 INFO Finished in 1.0 s\n")
    edit(out / "corpus.conllu", 0, 2, upos="SYM")
    before = parses.read_bytes()
    run(out, "--set", "model.grammar=false", "--", "corpus.conllu")
    assert "\tSYM\t" in blocks(out / "corpus.conllu")[0]
    assert (out / "earlier" / parses.relative_to(out)).read_bytes() == before
