import shutil
import subprocess
import sys

import pandas as pd
import pytest

from pipeline_pkg.config import sources
from pipeline_pkg.data.parse import ROOT, Constituent, Parse, read_gold_sentences
from pipeline_pkg.data.scoring import score
from tests.running import CHECKOUT, SMALL_RUN, jobs_in, run_command


@pytest.fixture
def planned(demo_run):
    def dry_run(*options):
        result = run_command("run", "--out", demo_run, *SMALL_RUN, *options, "--", "--dry-run")
        assert result.returncode == 0, result.stderr
        return jobs_in(result.stdout + result.stderr)

    return dry_run


def right_branching_with_next_word_heads(n):
    return Parse([Constituent(start, n) for start in range(n)], [*range(1, n), ROOT])


def test_the_demo_is_scored_and_groundgram_beats_the_trivial_parsers(demo_run):
    scores = pd.read_parquet(demo_run / "scores.parquet")
    assert " ".join(scores) == "experiment seed split decoder priors corpus_f1 sentence_f1 das uas"
    assert scores.iloc[:, :5].to_numpy().tolist() == [
        ["groundgram", 1, "dev", "joint", True],
        ["combined_non_root", 1, "dev", "mbr", True],
    ]
    gold = read_gold_sentences(demo_run / "artifacts/gold/dev.parquet")
    trivial = score(gold, [right_branching_with_next_word_heads(len(s.words)) for s in gold])
    assert scores.corpus_f1[0] > trivial["corpus_f1"] + 10
    assert scores.das[0] > trivial["das"] + 10


def test_each_stage_has_a_log_and_the_demo_says_that_it_is_generated(demo_run):
    assert [log for log in (demo_run / "logs").rglob("*.log") if not log.read_text()] == []
    assert "coverage: 100.0%" in (demo_run / "logs/concreteness/train.log").read_text()
    assert (demo_run / "data/demo/dev_captions.tsv").read_text().startswith("Generated")


def test_a_second_run_does_nothing(planned):
    assert not planned()


def test_a_new_weight_retrains_one_experiment(planned):
    jobs = planned("--set", "recipes.combined_non_root.priors.coupling.weight=2")
    assert jobs == {"train": 1, "parse": 1, "evaluate": 1, "all": 1}


@pytest.mark.parametrize(
    "change", ["splits=dev,test", "evaluation.decoders=viterbi", "data.dev.trees=null"]
)
def test_test_data_decoders_and_gold_files_never_touch_training(planned, change):
    jobs = planned("--set", change)
    assert jobs["parse"] == 2
    assert not jobs.keys() & {"train", "dice", "vocabulary", "vectors", "statistics"}


def test_every_experiment_plans_with_three_seeds(planned):
    jobs = planned("--experiments", "all", "--seeds", "1,2,3")
    assert jobs["ensemble"] == 3 and jobs["agreement"] >= 7


def test_a_fingerprint_follows_imports_and_nothing_else(tmp_path, monkeypatch):
    package = shutil.copytree(CHECKOUT / "pipeline_pkg", tmp_path / "pipeline_pkg")
    stages = ["pipeline_pkg.stages.train", "pipeline_pkg.stages.tokenise"]
    before = [sources.fingerprint(stage) for stage in stages]
    with (package / "charts/kernels/inside.py").open("a") as file:
        file.write("# changed\n")
    monkeypatch.setattr(sources, "_ROOT", tmp_path)
    after = [sources.fingerprint.__wrapped__(stage) for stage in stages]
    assert (before[0] != after[0], before[1] == after[1]) == (True, True)


def snakemake(folder, *arguments):
    command = [sys.executable, "-m", "snakemake", "-n", "-c1", "--directory", folder, *arguments]
    return subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True)


def test_bare_snakemake_plans_the_demo_and_checks_its_config(tmp_path):
    result = snakemake(tmp_path)
    assert jobs_in(result.stdout + result.stderr)["train"] == 3
    result = snakemake(tmp_path, "--config", "sead=1")
    assert result.returncode and "sead is not a config key" in result.stderr
    assert "Traceback" not in result.stderr


def test_an_empty_corpus_gets_one_error_and_no_traceback(tmp_path, write):
    write("my captions.tsv", "image_id\tcaption\n")
    options = [
        "--set",
        "data.train.captions=my captions.tsv",
        "--",
        "artifacts/tokens/train.parquet",
    ]
    result = run_command("run", "--out", "out", *options, cwd=tmp_path)
    assert result.returncode and result.stderr.count("my captions.tsv has no captions") == 1
    assert "Traceback" not in result.stderr


def test_the_wheel_runs_outside_the_checkout(tmp_path):
    target = tmp_path / "site packages"
    install = ["install", "--no-deps", "--no-build-isolation", "--no-index", "--target", target]
    subprocess.run(
        [sys.executable, "-m", "pip", *install, CHECKOUT], check=True, capture_output=True
    )
    # With -m, the working directory comes first on the path.
    result = run_command(
        "run", "--out", "../out", "--", "-p", "artifacts/ratings.parquet", cwd=target
    )
    assert result.returncode == 0, result.stderr
    assert (tmp_path / "out/artifacts/ratings.parquet").is_file()
    assert "site packages/pipeline_pkg/bundled/workflow" in result.stdout + result.stderr
