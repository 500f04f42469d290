"""Numba's compiler, with a cache wherever one can be written."""

from collections.abc import Callable
from typing import Any

from numba import njit

from pipeline_pkg.core.startup import without

# This looks for a BLAS, which no kernel calls.
with without("scipy.linalg"):
    import numba.np.arraymath  # noqa: F401


def compiler(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    def compile_later(function: Callable[..., Any]) -> Any:
        try:
            return njit(cache=True, **options)(function)
        except RuntimeError:
            # Neither the installation nor the home folder can be written to.
            return njit(**options)(function)

    return compile_later
