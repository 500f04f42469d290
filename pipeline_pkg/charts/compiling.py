"""Numba's compiler, with a cache wherever one can be written."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from numba import njit

from pipeline_pkg.base.files import digest


def compiler(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    def compile_later(function: Callable[..., Any]) -> Any:
        # Numba names its cache for the function, and checks only the time of that one file. A
        # kernel also holds the code of all that it calls.
        function.__qualname__ += f"_{_version()}"
        try:
            return njit(cache=True, **options)(function)
        except RuntimeError:
            # Neither the installation nor the home folder can be written to.
            return njit(**options)(function)

    return compile_later


@cache
def _version() -> str:
    return digest(Path(__file__).parent)[:12]
