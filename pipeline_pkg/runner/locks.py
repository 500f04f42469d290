"""Locks that the system drops when their process ends, however it ends."""

import fcntl
import os
from pathlib import Path


def try_lock(path: Path) -> bool | None:
    """Hold a lock until this process ends, through any exec. None means that locks don't work."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        os.close(descriptor)
        return False if isinstance(error, BlockingIOError) else None
    os.set_inheritable(descriptor, True)
    return True


def claim_gpu(count: int, folder: Path) -> str | None:
    """Return a GPU that no other job of this run holds, as CUDA_VISIBLE_DEVICES names it."""
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    names = visible.split(",")[:count] if visible is not None else map(str, range(count))
    return next((n for i, n in enumerate(names) if try_lock(folder / f"gpu-{i}.lock")), None)
