"""Threads and devices."""

import numba
import torch

from pipeline_pkg.errors import InputError


def use_threads(count: int) -> None:
    """Tell torch and Numba, which keep separate counts."""
    numba.set_num_threads(min(count, numba.config.NUMBA_NUM_THREADS))
    torch.set_num_threads(count)


def find_device(name: str) -> torch.device:
    """Resolve cpu, cuda or auto."""
    if name == "cpu":
        return torch.device("cpu")
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError(
            "The device is set to cuda, but torch finds no GPU. Set it to cpu or auto."
        )
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")
