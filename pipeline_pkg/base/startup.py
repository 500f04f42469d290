"""How a command or a job sets up its process. A program that imports groundgram does not."""

import atexit
import gc
import os


def set_up_process() -> None:
    """Call this before importing any large library."""
    # Torch's threads spin while they wait. For long, that is many times slower beside other work.
    if "OMP_WAIT_POLICY" not in os.environ:
        os.environ.setdefault("GOMP_SPINCOUNT", "4000")
        os.environ.setdefault("KMP_BLOCKTIME", "0")
    # oneDNN keeps a kernel for each shape of batch. At its default of 1,024, those take a gigabyte.
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "128")
    # The libraries make a million objects, which the collector would search again and again.
    gc.set_threshold(100_000, 20)
    atexit.register(gc.freeze)
