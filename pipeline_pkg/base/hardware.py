"""Threads and devices."""

import ctypes
import gc
import logging
import os
import platform
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.gpus import why_no_gpu
from pipeline_pkg.base.threads import team

log = logging.getLogger(__name__)

# From glibc's malloc.h
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_WORTH_A_KERNEL, _HAS_ONEDNN = 2**24, torch.backends.mkldnn.is_available()
_LARGEST_KEPT = 31 * 2**20

# A forked child would wait for ever on the parent's OpenMP threads.
os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def use_threads(count: int, charts: int | None = None) -> None:
    """Tell torch and the charts, which keep separate counts. Only torch's can change a result."""
    team().size = charts or count
    torch.set_num_threads(count)
    _keep_freed_memory()


@contextmanager
def borrowed_threads() -> Iterator[int]:
    """Keep torch to one thread for a while, and yield how many it had, for the caller to use."""
    count = torch.get_num_threads()
    torch.set_num_threads(1)
    # Once glibc has freed a block this large, it keeps smaller ones for the next batch.
    torch.empty(_LARGEST_KEPT, dtype=torch.uint8)
    try:
        yield count
    finally:
        torch.set_num_threads(count)


@contextmanager
def paused_collector() -> Iterator[None]:
    """Parses are many small objects with no cycle, which it would search again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _keep_freed_memory() -> None:
    """Stop glibc from returning each batch's buffers, only to fault them in again for the next."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_TRIM_THRESHOLD, 2**28)
        mallopt(_M_MMAP_THRESHOLD, 2**27)


def release_freed_memory() -> None:
    """Give back what is free in the middle of the heap, which batches of many sizes leave."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


@contextmanager
def flushing_denormals() -> Iterator[None]:
    """Take the tiniest numbers for 0, on this thread. Intel's cores are very slow with them."""
    was_flushing = sys.float_info.min / 2 == 0
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(was_flushing)


class Linear(torch.nn.Linear):
    """A linear layer whose inference runs in oneDNN. On AMD's cores, torch's default is slower."""

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        # oneDNN compiles a kernel for each shape, which a small product does not repay.
        is_large = values.numel() * self.out_features >= _WORTH_A_KERNEL
        if torch.is_grad_enabled() or not (is_large and values.is_cpu and _HAS_ONEDNN):
            return super().forward(values)
        return torch.ops.mkldnn._linear_pointwise(values, self.weight, self.bias, "none", [], "")


def has_bfloat16() -> bool:
    """Say whether this CPU multiplies in bfloat16 itself. Emulating it is slower than float32."""
    is_native = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    return bool(is_native and torch.ops.mkldnn._is_mkldnn_bf16_supported())


def upload(tensor: torch.Tensor, device: torch.device) -> torch.Tensor:
    """Copy to a device without waiting for it, which takes pinned memory."""
    if tensor.is_cpu and device.type == "cuda":
        tensor = tensor.contiguous().pin_memory()
    return tensor.to(device, non_blocking=tensor.is_cpu)


def find_device(name: str) -> torch.device:
    """Resolve cpu, auto, cuda or cuda:N, and refuse a device that cannot be used."""
    if not (match := re.fullmatch(r"cpu|auto|cuda(?::(\d{1,3}))?", str(name))):
        raise InputError(f"groundgram cannot run on {name!r}. Give cpu, cuda, cuda:N or auto.")
    if match[0] == "auto" and (reason := why_no_gpu(has_gpu)):
        log.warning("The device is auto, and this runs on the CPU, as %s.", reason)
        return torch.device("cpu")
    if match[0] in ("cpu", "auto"):
        return torch.device("cuda" if match[0] == "auto" else "cpu")
    if not has_gpu() or int(match[1] or 0) >= torch.cuda.device_count():
        raise InputError(
            f"The device is set to {name}, but torch finds no GPU that it can use there. "
            "Set it to cpu or auto."
        )
    return torch.device(name)


def has_gpu() -> bool:
    """Say whether a GPU can do a sum. Torch may see one that its build has no code for."""
    try:
        return torch.cuda.is_available() and bool(torch.ones(2, device="cuda").sum())
    except RuntimeError:
        return False
