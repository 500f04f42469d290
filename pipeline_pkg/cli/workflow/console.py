"""Snakemake as `groundgram run` starts it: its own output goes to a log, and a display is shown.

The arguments are the results folder, `quiet` or `verbose`, and then Snakemake's.
"""

import logging
import os
import signal
import sys
import time
from pathlib import Path
from threading import Event

from snakemake.cli import main as snakemake
from snakemake.logging import DefaultFormatter

from pipeline_pkg.cli.workflow.display import Display
from pipeline_pkg.cli.workflow.summary import closing, failures
from pipeline_pkg.config.loading import SETTLED_CONFIG
from pipeline_pkg.config.plan import Plan
from pipeline_pkg.core.errors import INTERRUPTED
from pipeline_pkg.formats.yaml_text import read_yaml

LOG = "logs/snakemake.log"
_LAST_LINES = 15
_UP_TO_DATE = "Nothing to be done"
_interrupted = Event()


def main(out: Path, is_quiet: bool, arguments: list[str]) -> int:
    (out / LOG).parent.mkdir(exist_ok=True)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt)
    if is_quiet:
        status = _quietly(out, arguments)
    else:
        copy = logging.FileHandler(out / LOG, encoding="utf-8", errors="replace")
        copy.setFormatter(DefaultFormatter(set()))
        status = _run(copy, arguments)
    if _interrupted.is_set():
        print("groundgram: interrupted. The same command goes on from here.", file=sys.stderr)
        return INTERRUPTED
    return status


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
        print(closing(Plan(read_yaml(out / SETTLED_CONFIG)), out), end="")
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
    sys.exit(main(Path(sys.argv[1]), sys.argv[2] == "quiet", sys.argv[3:]))
