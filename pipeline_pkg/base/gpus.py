"""Whether this machine has a GPU to use, found without loading torch into Snakemake."""

import os
import subprocess
import sys
from collections.abc import Callable
from ctypes.util import find_library
from functools import cache

_ASK_TORCH = "from pipeline_pkg.base.hardware import has_gpu; raise SystemExit(not has_gpu())"
_RESERVED = ("SLURM_JOB_GPUS", "SLURM_STEP_GPUS", "SLURM_GPUS_ON_NODE")


@cache
def has_driver() -> bool:
    return any(map(find_library, ("cuda", "hsa-runtime64")))


@cache
def torch_has_gpu() -> bool:
    """Ask torch, in a process of its own, as that takes seconds and some of the GPU's memory."""
    command = [sys.executable, "-c", _ASK_TORCH]
    return has_driver() and not subprocess.run(command, capture_output=True).returncode


def why_no_gpu(is_there: Callable[[], bool]) -> str | None:
    """Say why `auto` may not use one. Slurm names those that a job has reserved, and no others."""
    if "SLURM_JOB_ID" in os.environ and not any(map(os.environ.get, _RESERVED)):
        return "this Slurm job has reserved no GPU"
    return None if is_there() else "torch finds no GPU that it can use"
