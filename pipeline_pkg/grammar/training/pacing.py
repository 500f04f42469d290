"""`training.threads: auto`: several threads, for as long as they are faster than one."""

from collections.abc import Hashable
from math import log

# One step in this many tries the count that has been losing.
_TRIAL_EVERY = 12
_MEMORY = 0.8


class Pacer:
    """A choice of the charts' threads, by the times of like steps. No result depends on it."""

    def __init__(self, most: int) -> None:
        self._most, self._steps = most, 0
        self._latest: dict[tuple[Hashable, int], float] = {}
        # A running mean of the log of the time with all threads over the time with one
        self._cost = 0.0

    def threads(self) -> int:
        is_trial = self._steps % _TRIAL_EVERY == _TRIAL_EVERY - 1
        return self._most if (self._cost <= 0) != is_trial else 1

    def record(self, shape: Hashable, seconds: float) -> None:
        """Note the time of a step that ran on `threads()`. Steps of one shape do equal work."""
        used = self.threads()
        self._latest[shape, used] = seconds
        one, several = (self._latest.get((shape, count)) for count in (1, self._most))
        if one and several:
            self._cost = _MEMORY * self._cost + (1 - _MEMORY) * log(several / one)
        self._steps += 1
