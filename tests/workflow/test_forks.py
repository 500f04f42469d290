"""Jobs that are forks of one server. A stage that only reports stands in for the real ones."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from pipeline_pkg.base.errors import INTERRUPTED
from tests.running import CHECKOUT, wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has the server.")

PROBE = """
import json, os, sys, time
from pathlib import Path
from pipeline_pkg.base.errors import InputError

def run(found, then):
    seen = json.dumps([os.getpid(), "torch" in sys.modules, os.getenv("OMP_NUM_THREADS")])
    found.write_text(seen)
    Path("started.partial").write_text(seen)
    Path("started.partial").replace("started")
    if then == "refuse":
        raise InputError("No such luck.")
    time.sleep(300 * (then == "wait"))
"""
OWNER = """
import sys
from pipeline_pkg.runner import forks
forks.start(sys.argv[1:])
print(forks.address(), flush=True)
sys.stdin.read()
"""


def interruptible():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.fixture(scope="module")
def launcher(tmp_path_factory):
    package = tmp_path_factory.mktemp("site") / "pipeline_pkg"
    shutil.copytree(CHECKOUT / "pipeline_pkg", package, ignore=shutil.ignore_patterns("*.safe*"))
    (package / "probe.py").write_text(PROBE)
    return [sys.executable, CHECKOUT / "workflow/scripts/run_stage.py", package.parent]


@pytest.fixture
def owner(launcher, tmp_path, monkeypatch):
    """It stands for Snakemake."""
    monkeypatch.chdir(tmp_path)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", OWNER, *launcher]
    with subprocess.Popen(command, preexec_fn=interruptible, **pipes) as process:
        process.address = process.stdout.readline().strip()
        yield process


def start(launcher, address, then="", uses_torch=True):
    Path("started").unlink(missing_ok=True)
    Path("found").unlink(missing_ok=True)
    stage = {"name": "probe:run", "settings": {"then": then}, "uses_torch": uses_torch}
    files = {"out": ".", "inputs": {}, "outputs": {"found": "found"}, "others": {}, "watched": []}
    command = [*launcher, json.dumps(stage), "log", json.dumps(files | {"server": address})]
    environment = os.environ | {"OMP_NUM_THREADS": "3"}
    job = subprocess.Popen(command, env=environment, preexec_fn=interruptible)
    wait_for(Path("started").exists, "the job")
    return job, *json.loads(Path("started").read_text())


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_job_is_forked_only_if_it_needs_torch_and_there_is_a_server(launcher, owner):
    for address, uses_torch, is_forked in [
        (owner.address, True, True),
        (owner.address, False, False),
        (f"{owner.address}-gone", True, False),
    ]:
        job, pid, has_torch, threads = start(launcher, address, uses_torch=uses_torch)
        assert job.wait() == 0 and Path("found").exists()
        assert (pid != job.pid, has_torch, threads) == (is_forked, is_forked, "3")


def test_however_a_fork_ends_its_job_says_so_and_the_server_goes_on(launcher, owner):
    assert start(launcher, owner.address, "refuse")[0].wait() == 1
    assert "No such luck." in Path("log").read_text()
    for sign, status in [(signal.SIGINT, INTERRUPTED), (signal.SIGKILL, 137)]:
        job, pid, *_ = start(launcher, owner.address, "wait")
        os.kill(pid, sign)
        assert job.wait() == status and not Path("found").exists()


def test_a_fork_outlives_neither_its_job_nor_the_run(launcher, owner):
    job, first, *_ = start(launcher, owner.address, "wait")
    job.kill()
    job.wait()
    wait_for(lambda: has_ended(first), "the first fork's end")
    job, second, *_ = start(launcher, owner.address, "wait")
    server = psutil.Process(second).ppid()
    owner.kill()
    assert job.wait() and not Path("found").exists()
    wait_for(lambda: has_ended(second) and has_ended(server), "the server's end")
