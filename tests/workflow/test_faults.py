import json
import os
import re
import shutil
import signal
import subprocess
import sys

import pytest

from pipeline_pkg.io.yaml_text import read_yaml
from pipeline_pkg.runner import job
from pipeline_pkg.runner.fingerprint import _file, modules_of
from pipeline_pkg.runner.locks import claim_gpu
from pipeline_pkg.text.demo import stage as demo
from tests.running import CHECKOUT, SMALL_RUN, run_command, wait_for


@pytest.mark.slow
def test_the_same_command_recovers_from_sigkill(demo_run, tmp_path, command):
    out = shutil.copytree(demo_run, tmp_path / "out")
    weights = "trained/groundgram/1/weights.safetensors"
    shutil.rmtree(out / "trained/groundgram/1")
    options = ["run", "--out", out, *SMALL_RUN, "--", "trained/groundgram/1"]
    run = subprocess.Popen([sys.executable, "-m", "pipeline_pkg", *options], start_new_session=True)
    try:
        saved = "checkpoints/groundgram/1.unfinished/*/state"
        wait_for(lambda: any(out.glob(saved)) or run.poll() is not None, "a checkpoint", 300)
        os.killpg(run.pid, signal.SIGSTOP)
        assert "Another run is working" in command("run", "--out", out)[2]
    finally:
        os.killpg(run.pid, signal.SIGKILL)
        run.wait()
    result = run_command(*options)
    assert result.returncode == 0, result.stderr
    assert "Resuming after step" in (out / "logs/train/groundgram/1.log").read_text()
    assert (out / weights).read_bytes() == (demo_run / weights).read_bytes()


def test_a_full_disk_is_named_with_the_log(tmp_path, monkeypatch, capsys):
    def write_lines(path, lines):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(demo, "write_lines", write_lines)
    monkeypatch.setattr(job, "_stop_when_orphaned", lambda parent: None)
    monkeypatch.setattr(job.log, "handlers", [])
    stage = {"name": "text.demo.stage:write_demo", "settings": {}}
    files = {"inputs": {}, "outputs": {"ratings": str(tmp_path / "a")}, "others": {}, "watched": []}
    files["out"] = str(tmp_path)
    assert job.main(json.dumps(stage), str(tmp_path / "demo.log"), json.dumps(files)) == 1
    errors = capsys.readouterr().err
    assert "No space left" in errors and "demo.log" in errors and "Traceback" not in errors


def test_each_job_takes_its_own_gpu(tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "4,6,7")
    assert [claim_gpu(2, tmp_path) for _ in range(3)] == ["4", "6", None]


def test_cuda_without_a_gpu_fails_before_any_work(tmp_path, command, monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    status, _, errors = command(
        "run", "--out", tmp_path / "out", "--set", "device=cuda", "--", "-k"
    )
    assert status == 1 and "finds no GPU" in errors and not (tmp_path / "out").exists()


def test_a_job_sees_no_other_package_beside_groundgram(tmp_path, write):
    package = tmp_path / "site/pipeline_pkg"
    shutil.copytree(CHECKOUT / "pipeline_pkg", package, ignore=shutil.ignore_patterns("*.safe*"))
    write("site/of_the_host.py", "")
    (package / "probe.py").write_text("import of_the_host")
    launcher = [sys.executable, CHECKOUT / "workflow/scripts/run_stage.py", package.parent]
    stage = json.dumps({"name": "probe:run", "settings": {}})
    files = json.dumps({"out": ".", "inputs": {}, "outputs": {}, "others": {}, "watched": []})
    subprocess.run([*launcher, stage, tmp_path / "log", files], cwd=tmp_path)
    assert "No module named 'of_the_host'" in (tmp_path / "log").read_text()


def test_each_conda_environment_has_what_its_stages_import():
    rules = "".join(path.read_text() for path in CHECKOUT.glob("workflow/rules/*.smk"))
    names = {"pytorch": "torch", "scikit-learn": "sklearn", "pillow": "PIL", "pyyaml": "yaml"}
    names |= {"matplotlib-base": "matplotlib", "pydantic-core": "pydantic_core"}
    pairs = re.findall(r'stage\("([\w.]+):.*?(\w+)_ENV', rules, re.DOTALL)
    for stage, environment in pairs:
        text = (CHECKOUT / f"envs/{environment.lower()}.yaml").read_text()
        present = {names.get(name, name) for name in re.findall(r"^  - ([\w-]+)", text, re.M)}
        for module in modules_of(f"pipeline_pkg.{stage}"):
            source = _file(module).read_text()
            imported = set(re.findall(r"^(?:from|import) (\w+)", source, re.MULTILINE))
            allowed = {"pipeline_pkg", "numpy", "llvmlite", *sys.stdlib_module_names}
            assert imported <= present | allowed, (stage, module)
    assert len(pairs) > 40


def test_the_cuda_environment_stands_in_for_both_that_have_torch():
    model, vision, cuda = (
        set(read_yaml(CHECKOUT / f"envs/{name}.yaml")["dependencies"])
        for name in ("model", "vision", "cuda")
    )
    assert (model | vision) ^ cuda == {"pytorch>=2.6", "pytorch >=2.6 cuda*"}
