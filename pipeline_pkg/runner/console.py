"""Snakemake as `groundgram run` starts it: its own output goes to a log, and a display is shown.

The arguments are the results folder, `quiet` or `verbose`, and then Snakemake's.
"""

import logging
import os
import shutil
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Event

from snakemake.cli import main as snakemake
from snakemake.logging import DefaultFormatter

from pipeline_pkg.base.errors import INTERRUPTED
from pipeline_pkg.base.settings import SETTLED_CONFIG
from pipeline_pkg.base.startup import set_up_process
from pipeline_pkg.config.loading import read_layer
from pipeline_pkg.config.plan import Plan
from pipeline_pkg.runner.display import Display
from pipeline_pkg.runner.records import PENDING, RECORDS, REFUSAL, SCRATCH
from pipeline_pkg.runner.summary import closing, failures

LOG = "logs/snakemake.log"
_LAST_LINES = 15
_UP_TO_DATE = "Nothing to be done"
_interrupted = Event()


def main(out: Path, is_quiet: bool, arguments: list[str]) -> int:
    is_first = not (out / LOG).exists()
    (out / LOG).parent.mkdir(exist_ok=True)
    (out / SCRATCH / REFUSAL).unlink(missing_ok=True)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt)
    if is_quiet:
        status = _quietly(out, arguments)
    else:
        copy = logging.FileHandler(out / LOG, encoding="utf-8", errors="replace")
        copy.setFormatter(DefaultFormatter(set()))
        status = _run(copy, arguments)
    (out / SCRATCH / PENDING).unlink(missing_ok=True)
    if is_first and (out / SCRATCH / REFUSAL).exists() and not (out / RECORDS).exists():
        _leave_no_trace(out)
    if _interrupted.is_set():
        print("groundgram: interrupted. The same command goes on from here.", file=sys.stderr)
        return INTERRUPTED
    return status


def _leave_no_trace(out: Path) -> None:
    """A folder in which no run has started is the user's, and stays as it was."""
    (out / LOG).unlink()
    is_used = any((out / ".snakemake/metadata").glob("*"))
    shutil.rmtree(out / (SCRATCH if is_used else ".snakemake"), ignore_errors=True)
    with suppress(OSError):
        (out / LOG).parent.rmdir()


def _interrupt(*_: object) -> None:
    _interrupted.set()
    raise KeyboardInterrupt


def _run(handler: logging.Handler, arguments: list[str]) -> int:
    # Snakemake clears its own logger's handlers, but not those of the logger above.
    logging.getLogger("snakemake").addHandler(handler)
    sys.argv = ["snakemake", *arguments]
    try:
        # `run` has held Ctrl-C back, so that it could not break an import.
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
        snakemake()
    except KeyboardInterrupt:
        return INTERRUPTED
    except SystemExit as stop:
        return int(stop.code or 0)
    finally:
        handler.close()
    return 0


def _quietly(out: Path, arguments: list[str]) -> int:
    started, error = time.time(), sys.stderr.fileno()
    with (
        os.fdopen(os.dup(error), "w", 1, errors="replace") as console,
        (out / LOG).open("a+b") as log,
    ):
        start, display = log.tell(), Display(console, out)
        # Jobs inherit the descriptor, so what they print goes to the log too.
        os.dup2(log.fileno(), error)
        try:
            status = _run(display, arguments)
        finally:
            sys.stderr.flush()
            os.dup2(console.fileno(), error)
        log.seek(start)
        said = log.read().decode(errors="replace") if status or not display.total else ""
    if _interrupted.is_set():
        return status
    if not status and _UP_TO_DATE in said:
        print("Everything is up to date.", file=sys.stderr)
        print(closing(Plan(read_layer(out / SCRATCH / SETTLED_CONFIG)), out), end="")
    elif (out / SCRATCH / REFUSAL).exists():
        print(f"groundgram: error: {(out / SCRATCH / REFUSAL).read_text('utf-8')}", file=sys.stderr)
    elif status and (causes := failures(out / "logs", started)):
        print(causes, file=sys.stderr)
    elif status and display.failed:
        cause = "A job stopped without a cause. It may have been killed, or run out of memory."
        logs = f"(logs: {display.failed[0]} and {out / LOG})"
        print(f"groundgram: error: {cause}\n  {logs}", file=sys.stderr)
    elif said:
        print(*said.splitlines()[-_LAST_LINES:], f"(log: {out / LOG})", sep="\n", file=sys.stderr)
    return status


if __name__ == "__main__":
    set_up_process()
    sys.exit(main(Path(sys.argv[1]), sys.argv[2] == "quiet", sys.argv[3:]))
