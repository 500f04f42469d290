"""Run one stage as a Snakemake job: job.py STAGE LOG SETTINGS FILES, the last two as JSON."""

import json
import logging
import sys
from importlib import import_module
from pathlib import Path

from pipeline_pkg.errors import InputError

log = logging.getLogger("pipeline_pkg")


def main(stage: str, log_file: str, settings: str, files: str) -> int:
    everything = logging.FileHandler(log_file, "w", encoding="utf-8")
    everything.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    warnings = logging.StreamHandler()
    warnings.setFormatter(logging.Formatter("groundgram: warning: %(message)s"))
    warnings.addFilter(lambda record: record.levelno == logging.WARNING)
    log.handlers, log.level = [everything, warnings], logging.INFO

    arguments = json.loads(settings)
    for name, value in json.loads(files).items():
        # Besides files, this holds what may change without a rerun, such as the thread count.
        if isinstance(value, list):
            arguments[name] = [Path(item) for item in value]
        else:
            arguments[name] = Path(value) if isinstance(value, str) else value
    try:
        import_module(f"pipeline_pkg.stages.{stage}").run(**arguments)
    except InputError as error:
        log.error("%s", error)
        print(f"groundgram: error: {error}", file=sys.stderr)
        return 1
    except Exception:
        log.exception("The %s stage failed", stage)
        raise
    return 0
