"""Where a job runs: in the process that Snakemake started for it, or in a fork of the server."""

import json
from typing import NoReturn

from pipeline_pkg.runner import forks


def launch(*arguments: str) -> NoReturn:
    """Take a stage, a log and a job, or else what `forks.start` gives its server."""
    if arguments[0] == forks.SERVE:
        forks.serve(int(arguments[1]), _run)
    server = json.loads(arguments[0]).get("uses_torch") and json.loads(arguments[2]).get("server")
    if server and (status := forks.handed_over(server, arguments)) is not None:
        raise SystemExit(status)
    _run(*arguments)


def _run(*arguments: str) -> NoReturn:
    from pipeline_pkg.runner.job import run_and_exit

    run_and_exit(*arguments)
