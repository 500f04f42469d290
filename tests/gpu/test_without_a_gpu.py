"""As much of the CUDA path as a CPU can check."""

import os
import subprocess
import sys
from functools import partial

import pytest
import torch

from pipeline_pkg.base import gpus, hardware
from pipeline_pkg.base.hardware import find_device
from pipeline_pkg.grammar.kinds import ENSEMBLE, MODULES
from pipeline_pkg.grammar.training.loop import Trainer
from tests.gpu.check import RECIPES
from tests.gpu.demo import batches, experiment, new_parser
from tests.gpu.operations import Operations
from tests.running import CHECKOUT


@pytest.mark.parametrize(
    "name", ["groundgram", "combined_non_root", "distilled", "cpcfg", "vcpcfg", "vgnsl"]
)
def test_a_training_step_never_waits_for_the_device(name):
    teacher = partial(new_parser(experiment("concrete")).to("meta").marginals, priors=True)
    settings = experiment(name, training={"sampled_words": 20})
    parser = new_parser(settings, teacher if name == "distilled" else None).to("meta")
    trainer, batch = (
        Trainer(parser),
        next(found for found in batches(3) if len(found[0].words) == 5),
    )
    with Operations() as operations:
        trainer.step(batch, 0.9)
    assert operations.sizes and not operations.waits
    with pytest.raises(NotImplementedError, match="meta"):
        trainer.read_back()


def test_the_check_of_a_gpu_runs_without_the_packages_for_text():
    script = """
import sys
for name in "spacy snakemake nltk fasttext pytest matplotlib".split():
    sys.modules[name] = None
from tests.gpu.check import main
main()
"""
    command = [sys.executable, "-c", script, "--device", "cpu", "--steps", "60", "--seconds", "0"]
    alone = os.environ | {"OMP_NUM_THREADS": "1"}
    output = subprocess.check_output(command, cwd=CHECKOUT, text=True, env=alone)
    assert "transfer: the same" in output and "The demo" in output and "distilling" in output
    kinds = {experiment(name).model.kind for name in [*RECIPES.split(), "transfer"]}
    assert kinds | {ENSEMBLE} == MODULES.keys()


def test_a_gpu_that_torch_has_no_code_for_is_not_used(monkeypatch):
    def fail(*_, **__):
        raise RuntimeError("no kernel image is available")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", fail)
    assert find_device("auto").type == "cpu"


def test_a_driver_alone_is_no_gpu(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setattr(gpus, "has_driver", lambda: True)
    assert not gpus.torch_has_gpu.__wrapped__()


def test_auto_takes_no_gpu_that_slurm_did_not_reserve_and_says_so(monkeypatch, caplog):
    monkeypatch.setattr(hardware, "has_gpu", lambda: True)
    monkeypatch.setenv("SLURM_JOB_ID", "7")
    assert find_device("auto").type == "cpu" and "has reserved no GPU" in caplog.text
    monkeypatch.setenv("SLURM_JOB_GPUS", "0")
    assert find_device("auto").type == "cuda"
