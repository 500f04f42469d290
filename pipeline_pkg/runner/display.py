"""A run's one progress display, from Snakemake's events and the logs of the running jobs."""

import logging
import re
import time
from contextlib import suppress
from pathlib import Path
from threading import Event, RLock, Thread
from typing import Any, TextIO

from snakemake_interface_logger_plugins.common import LogEvent
from tqdm import tqdm

from pipeline_pkg.runner.summary import logged

_POLL_SECONDS = 0.5
# Away from a terminal, lines grow rarer as the run goes on.
_LEAST_GAP, _MOST_GAP = 20, 600
_BAR = "{elapsed} |{bar:12}| {desc}"


class Display(logging.Handler):
    def __init__(self, console: TextIO, out: Path) -> None:
        super().__init__()
        self.total = self._done = 0
        self.failed: list[Path] = []  # the logs of the jobs
        self._console, self._logs = console, out / "logs"
        self._started, self._next_line = time.time(), 0.0
        self._running: dict[int, Path] = {}
        self._warned: set[str] = set()
        self._bar: tqdm[Any] | None = None
        self._closed, self._drawing = Event(), RLock()
        Thread(target=self._poll, daemon=True).start()

    def emit(self, record: Any) -> None:
        with self._drawing:
            self._follow(record)

    def _follow(self, record: Any) -> None:
        event = getattr(record, "event", None)
        if event == LogEvent.RUN_INFO:
            self.total = record.stats["total"]
        elif event == LogEvent.JOB_INFO and record.log:
            self._running[record.jobid] = self._logs.parent / record.log[0]
        elif event in (LogEvent.JOB_FINISHED, LogEvent.JOB_ERROR):
            job = record.job_id if event == LogEvent.JOB_FINISHED else record.jobid
            if log := self._running.pop(job, None):
                self._read(log)
                self.failed += [log] * (event == LogEvent.JOB_ERROR)
        elif event == LogEvent.PROGRESS:
            self._done, self.total = record.done, record.total
            if self._done == self.total:
                self.close()

    def close(self) -> None:
        with self._drawing, suppress(OSError):
            self._closed.set()
            if self._bar is not None:
                self._bar.close()

    def _poll(self) -> None:
        while not self._closed.wait(_POLL_SECONDS):
            with self._drawing, suppress(OSError):
                if self._running and not self._closed.is_set():
                    self._draw([self._read(log) for log in self._running.values()])

    def _read(self, log: Path) -> str:
        """Pass on a job's new warnings, and return its name with any progress."""
        progress = ""
        for level, message in logged(log, self._started):
            if level == "WARNING" and message not in self._warned:
                self._warned.add(message)
                with suppress(OSError):
                    tqdm.write(f"groundgram: warning: {message}", self._console)
            elif found := re.fullmatch("Progress(: .*)", message):
                progress = found[1]
        return str(log.relative_to(self._logs).with_suffix("")).replace("/", " ", 1) + progress

    def _draw(self, jobs: list[str]) -> None:
        jobs.sort(key=lambda job: ":" not in job)
        shown = "; ".join(jobs[:2]) + f"; {len(jobs) - 2} more" * (len(jobs) > 2)
        status = f"{self.total - self._done} of {self.total} jobs left. {shown}"
        elapsed = time.time() - self._started
        if self._console.isatty():
            if self._bar is None:
                self._bar = tqdm(
                    total=self.total,
                    file=self._console,
                    bar_format=_BAR,
                    dynamic_ncols=True,
                    leave=False,
                )
            self._bar.n = self._done
            self._bar.set_description_str(status)
        elif elapsed >= self._next_line:
            self._next_line = elapsed + min(max(elapsed / 2, _LEAST_GAP), _MOST_GAP)
            print(tqdm.format_interval(elapsed), status, file=self._console, flush=True)
