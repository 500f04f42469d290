"""Where a job runs: in the process that Snakemake started for it, or in a fork of the server."""

import json
from typing import NoReturn

from pipeline_pkg.runner import forks


def launch(*arguments: str) -> NoReturn:
    """Take a stage, a log and a job, or else what `forks.start` gives its server."""
    if arguments[0] == forks.SERVE:
        forks.serve(int(arguments[1]), _run)
    stage, log, job = arguments
    files = json.loads(job)
    server, arguments = files.pop("server", None), (stage, log, json.dumps(files))
    if server and json.loads(stage)["uses_torch"]:
        status = forks.handed_over(server, arguments)
        if status is not None:
            raise SystemExit(status)
    _run(*arguments)


def _run(*arguments: str) -> NoReturn:
    from pipeline_pkg.runner.job import run_and_exit

    run_and_exit(*arguments)
