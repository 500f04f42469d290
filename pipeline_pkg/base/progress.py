"""A progress bar that also logs each percent, for the display of `groundgram run` to read."""

import logging
from typing import Any

from tqdm import tqdm

log = logging.getLogger(__name__)


class Progress(tqdm):
    def update(self, n: Any = 1) -> bool | None:
        before, drawn = self.n, super().update(n)
        if self.total and 100 * self.n // self.total > 100 * before // self.total:
            done = f"{100 * self.n // self.total:.0f}% of {self.total:,}{self.unit}"
            log.info("Progress: %s%s", done, f", {self.postfix}" if self.postfix else "")
        return drawn
