"""Whether this machine has a GPU for a run's jobs, found without loading torch into Snakemake."""

import subprocess
import sys
from ctypes.util import find_library
from functools import cache

_ASK_TORCH = "from pipeline_pkg.base.hardware import has_gpu; raise SystemExit(not has_gpu())"


@cache
def has_driver() -> bool:
    return any(map(find_library, ("cuda", "hsa-runtime64")))


@cache
def torch_has_gpu() -> bool:
    """Ask torch, in a process of its own, as that takes seconds and some of the GPU's memory."""
    command = [sys.executable, "-c", _ASK_TORCH]
    return has_driver() and not subprocess.run(command, capture_output=True).returncode
