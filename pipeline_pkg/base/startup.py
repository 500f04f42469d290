"""How a command or a job sets up and ends its process.

A program that imports groundgram does neither.
"""

import atexit
import gc
import logging
import os
import sys
from contextlib import suppress
from typing import NoReturn


def set_up_process() -> None:
    """Call this before importing any large library."""
    # Torch's threads spin while they wait. For long, that is many times slower beside other work.
    if "OMP_WAIT_POLICY" not in os.environ:
        os.environ.setdefault("GOMP_SPINCOUNT", "4000")
        os.environ.setdefault("KMP_BLOCKTIME", "0")
    # Snakemake tells the libraries of a job that reserves no core to use no thread.
    os.environ |= {
        n: "1" for n, value in os.environ.items() if n.endswith("_THREADS") and value == "0"
    }
    # oneDNN keeps a kernel for each shape of batch. At its default of 1,024, those take a gigabyte.
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "512")
    # The libraries make a million objects, which the collector would search again and again.
    gc.set_threshold(500_000, 20)
    atexit.register(gc.freeze)


def after_imports() -> None:
    """Call this once the large libraries are loaded. The collector need never search them."""
    gc.freeze()
    spare_pandas()


def exit_at_once() -> NoReturn:
    """End well, without unloading torch, which takes a while.

    Our code leaves no file open. A user's may have, so do not call this after that has run.
    """
    logging.shutdown()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(0)


def spare_pandas() -> None:
    """Have Arrow look for pandas in vain, or its first array would take a tenth of a second more.

    It looks only once, unless it is asked for a data frame, which therefore still works.
    """
    if "pyarrow" in sys.modules and "pandas" not in sys.modules:
        sys.meta_path.insert(0, finder := _WithoutPandas())
        try:
            sys.modules["pyarrow"].array([])
        finally:
            sys.meta_path.remove(finder)


class _WithoutPandas:
    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)
