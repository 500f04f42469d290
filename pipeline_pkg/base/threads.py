"""The threads that the charts share a batch among.

They are Python's, and not OpenMP's, which spin while they wait and do not survive a fork.
"""

import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def reserved_cores() -> int:
    """Snakemake tells a job its share as it tells OpenMP."""
    share = os.getenv("OMP_NUM_THREADS", "")
    return max(int(share), 1) if share.isdecimal() else available_cores()


class Team:
    def __init__(self, size: int) -> None:
        self.size = size
        self._helpers = ThreadPoolExecutor(available_cores())

    def share(self, work: Callable[[int], object], count: int) -> None:
        """Call `work` with each number below `count`. The caller does what no helper gets to."""
        numbers = iter(range(count))

        def take() -> None:
            for number in numbers:
                work(number)

        helping = [self._helpers.submit(take) for _ in range(min(self.size, count) - 1)]
        take()
        for helper in helping:
            if not helper.cancel():
                helper.result()


@cache
def team() -> Team:
    return Team(available_cores())


# A child inherits the pool, but none of its threads.
os.register_at_fork(after_in_child=team.cache_clear)
