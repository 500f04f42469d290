"""The demo through a real Slurm. `make test-slurm` runs this, and `make test` does not."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pytest

from tests.running import run_command, wait_for
from tests.slurm.cluster import cluster

DEMO = ["--set", "device=cpu"]
WITHOUT_ACCOUNTING = [
    *("--slurm-status-command", "squeue", "--slurm-no-account"),
    *("--slurm-init-seconds-before-status-checks", "2", "--seconds-between-status-checks", "2"),
]


@pytest.fixture
def slurm():
    # A socket's path has to be short, and pytest's folders are not.
    with TemporaryDirectory() as folder, cluster(Path(folder)) as environment:
        yield environment


def test_the_demo_survives_a_cancelled_job_and_equals_a_local_run(slurm, tmp_path):
    def ask(*command):
        return subprocess.check_output(command, env=slurm, text=True)

    def jobs(states):
        lines = ask("squeue", "--noheader", f"--states={states}", "--format=%i %m %k").splitlines()
        return [line.split() for line in lines if "rule_train_wildcards_lpcfg_1" in line]

    local, remote = tmp_path / "local", tmp_path / "remote"
    options = ["run", "--profile", "slurm", "--out", remote, *DEMO, "--", *WITHOUT_ACCOUNTING]
    with (tmp_path / "run.log").open("w") as log:
        command = [sys.executable, "-m", "pipeline_pkg", *options]
        run = subprocess.Popen(command, env=slurm, stdout=log, stderr=log)
    try:
        saved = "checkpoints/lpcfg/1.unfinished/*/state"
        wait_for(lambda: run.poll() is not None or any(remote.glob(saved)), "a checkpoint", 900)
        assert run.poll() is None, (tmp_path / "run.log").read_text()
        ask("scancel", jobs("running")[0][0])
        assert run.wait(1200) == 0, (tmp_path / "run.log").read_text()
    finally:
        run.kill()

    assert (jobs("cancelled")[0][1], jobs("completed")[0][1]) == ("3000M", "6000M")
    assert "Resuming after step" in (remote / "logs/train/lpcfg/1.log").read_text()
    assert run_command("run", "--out", local, *DEMO).returncode == 0
    pd.testing.assert_frame_equal(*(pd.read_parquet(o / "scores.parquet") for o in (local, remote)))
    weights = "models/lpcfg/1/weights.safetensors"
    assert (local / weights).read_bytes() == (remote / weights).read_bytes()
