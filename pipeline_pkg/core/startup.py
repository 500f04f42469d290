"""Short cuts for a command or a job. A user's own program, which imports groundgram, takes none."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.abc import MetaPathFinder

_is_own_process = False


def own_process() -> None:
    """Call this before importing any large library."""
    global _is_own_process
    _is_own_process = True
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


@contextmanager
def without(*names: str) -> Iterator[None]:
    """Hide slow modules from a library that would import them for features that we do not use."""

    class Refusal(MetaPathFinder):
        def find_spec(self, name: str, *_: object, **__: object) -> None:
            if _is_own_process and name in names:
                raise ModuleNotFoundError(name, name=name)

    sys.meta_path.insert(0, refusal := Refusal())
    try:
        yield
    finally:
        sys.meta_path.remove(refusal)


@cache
def import_nltk() -> None:
    with without("scipy.stats", "scipy.sparse", "sklearn"):
        import nltk  # noqa: F401
