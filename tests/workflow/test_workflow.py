import os
import re
import shutil
import subprocess
import sys
from collections import Counter

import pandas as pd
import pytest

from pipeline_pkg.runner import fingerprint as sources
from pipeline_pkg.store.sentences import read_sentences
from tests.privacy import check_private
from tests.running import CHECKOUT, SMALL_RUN, jobs_in, pip, run_command

SCORING = ["evaluate", "compare", "report", "all"]


@pytest.fixture
def planned(demo_run):
    def dry_run(*options, **more):
        result = run_command("run", "--out", demo_run, *SMALL_RUN, *options, "--", "-n", **more)
        assert result.returncode == 0, result.stderr
        return jobs_in(result.stdout + result.stderr)

    return dry_run


def test_the_demo_is_scored_and_groundgram_beats_the_trivial_parsers(demo_run):
    scores = pd.read_parquet(demo_run / "scores.parquet")
    assert scores.iloc[:2, :5].to_numpy().tolist() == [
        ["groundgram", 1, "dev", "joint", True],
        ["combined_non_root", 1, "dev", "mbr", True],
    ]
    trivial = scores[2:].set_index("experiment")
    assert scores.corpus_f1[0] > trivial.corpus_f1["right_branching"] + 10
    assert scores.das[0] > trivial.das["next_word"] + 10
    assert set(scores.protocol) == {"su"} and not scores.supervised.any()


def test_each_stage_has_a_log_and_the_demo_says_that_it_is_generated(demo_run):
    assert [log for log in (demo_run / "logs").rglob("*.log") if not log.read_text()] == []
    assert "coverage: 100.0%" in (demo_run / "logs/concreteness/train.log").read_text()
    assert (demo_run / "data/demo/dev_captions.tsv").read_text().startswith("Generated")


def test_a_second_run_does_nothing(planned):
    assert not planned()


def test_a_new_weight_retrains_one_experiment(planned):
    jobs = planned("--set", "recipes.combined_non_root.priors.coupling.weight=2")
    assert jobs == Counter(["train", "publish", "parse", "symbols", *SCORING])


def test_a_new_seed_adds_one_model(planned):
    jobs = planned("--experiments", "groundgram", "--seeds", "1,2")
    assert jobs == Counter(["train", "publish", "parse", *SCORING])


def test_a_new_default_decoder_retrains_nothing(planned):
    jobs = planned("--set", "parsing.decoder=viterbi")
    assert jobs == Counter(["publish", "parse"] * 2 + SCORING)


def test_new_ratings_leave_the_text_and_the_frames_alone(planned, write):
    jobs = planned("--ratings", write("norms.csv", "Word,Conc.M\nkite,5\n"))
    assert jobs["ratings"] == 1 and jobs["train"] == 2
    assert not jobs.keys() & {"tokenise", "vectors", "situations", "align"}


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("report/page.html", ["report", "all"]),
        ("report/plots.py", ["report", "all"]),
        ("models/parse.py", ["parse", "parse", *SCORING]),
    ],
)
def test_an_edit_reruns_its_stage_and_what_follows(planned, installed, tmp_path, file, expected):
    source = shutil.copytree(installed / "source", tmp_path / "source")
    with (source / "pipeline_pkg" / file).open("a") as edited:
        edited.write("\n")
    # With -m, the working directory comes first on the path.
    assert planned(cwd=source) == Counter(expected)


@pytest.mark.parametrize(
    "change", ["splits=dev,test", "evaluation.decoders=viterbi", "data.dev.trees=null"]
)
def test_test_data_decoders_and_gold_files_never_touch_training(planned, change):
    jobs = planned("--set", change)
    assert jobs["parse"] == 2
    assert not jobs.keys() & {"train", "dice", "vocabulary", "vectors", "statistics"}


def test_every_experiment_plans_and_none_trains_on_gold(tmp_path):
    options = ["--experiments", "all", "--seeds", "1,2,3", "--set", "device=cuda"]
    passed_on = ["--dry-run", "--default-resources", "slurm_partition=usual"]
    result = run_command(
        "run", "--out", tmp_path, *options, "--set", "gpu_partition=fast", "--", *passed_on
    )
    output = result.stdout + result.stderr
    jobs = jobs_in(output)
    assert jobs["ensemble"] == jobs["oracle"] == 3 and jobs["agreement"] >= 14
    trainings = re.findall(
        r"^rule train:\n +input: (.*)\n(?:.+\n)*? +resources: (.*)", output, re.M
    )
    assert len(trainings) == jobs["train"] > 70
    assert all(("gpu=1" in asked) == ("embeddings" in inputs) for inputs, asked in trainings)
    asked = re.findall(r"^rule .*\n(?:.+\n)*? +resources: (.*)", output, re.M)
    found = {
        ("gpu=1" in resources, re.search(r"slurm_partition=(\w+)", resources)[1])
        for resources in asked
    }
    assert found == {(True, "fast"), (False, "usual")}
    assert not any("gold" in inputs or "/dev." in inputs for inputs, _ in trainings)


def test_a_fingerprint_follows_imports_and_nothing_else(tmp_path, monkeypatch):
    package = shutil.copytree(CHECKOUT / "pipeline_pkg", tmp_path / "pipeline_pkg")
    stages = ["pipeline_pkg.grammar.lpcfg.parser", "pipeline_pkg.text.tokens"]
    before = [sources.fingerprint(stage) for stage in stages]
    with (package / "charts/lexicalised/kernels/inside.py").open("a") as file:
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


def test_git_installs_the_same_files_as_the_wheel_that_ran_the_demo(installed, demo_run, tmp_path):
    source = shutil.copytree(installed / "source", tmp_path / "source")
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Test"]):
        subprocess.run(["git", *step], cwd=source, check=True)
    pip("install", "--target", tmp_path / "site", f"git+{source.as_uri()}")

    def files(site):
        paths = (
            p for top in ("bin", "groundgram", "pipeline_pkg") for p in (site / top).rglob("*")
        )
        kept = (path for path in paths if path.is_file() and "__pycache__" not in path.parts)
        return {str(path.relative_to(site)): path.read_bytes() for path in kept}

    found = files(tmp_path / "site")
    assert found == files(installed / "site packages")
    assert {"groundgram/py.typed", "pipeline_pkg/io/grounding/everyday.yaml"} < found.keys()


def test_stages_lists_every_rule(command):
    rules = "".join(path.read_text() for path in CHECKOUT.glob("workflow/rules/*.smk"))
    listed = re.findall(r"rerun +-- --forcerun (\w+)", command("stages")[1])
    assert sorted(listed) == sorted(re.findall(r"^rule (\w+):", rules, re.MULTILINE))
    assert rules.count("**needs(") == rules.count("\n    threads:") == len(listed)


@pytest.mark.parametrize(
    ("options", "threads"),
    [(["--cores", "3"], 3), (["--cores", "3", "--seeds", "1,2"], 1), (["--profile", "slurm"], 1)],
)
def test_a_lone_local_training_job_gets_the_idle_cores(tmp_path, write, options, threads):
    write("sbatch", "").chmod(0o755)
    arguments = ["--out", tmp_path, "--experiments", "groundgram", *options, "--", "-n"]
    result = run_command("run", *arguments, env=os.environ | {"PATH": f"{tmp_path}:{os.defpath}"})
    job = re.search(
        r"^rule train:\n(.+\n)+? +resources", result.stdout + result.stderr, re.MULTILINE
    )
    assert job, result.stdout + result.stderr
    assert re.findall(r"^ +threads: (\d+)", job[0], re.MULTILINE) == [str(threads)] * (threads > 1)


def test_a_plain_text_takes_only_the_jobs_that_it_calls_for(tmp_path, write):
    result = run_command("run", "--text", write("a.txt", "A cat"), "--out", tmp_path, "--", "-n")
    names = "fetch tokenise count encode adapt publish parse corpus review report all"
    assert jobs_in(result.stdout + result.stderr) == Counter(names.split())


@pytest.mark.parametrize("name", ["groundgram", "combined_non_root"])
def test_a_grammar_can_be_given_away(demo_run, name):
    text = read_sentences(demo_run / "artifacts/tokens/train.parquet")
    check_private(demo_run / "models" / name / "1", [word for s in text for word in s.words])
