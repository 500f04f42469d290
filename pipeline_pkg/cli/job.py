"""Run one stage as a Snakemake job. Its settings and files arrive as JSON."""

import json
import logging
import resource
import sys
import time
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

    started, arguments = time.perf_counter(), json.loads(settings)
    for name, value in json.loads(files).items():
        # Besides files, this holds the thread count, which `--cores` may lower.
        if isinstance(value, list):
            arguments[name] = [Path(item) for item in value]
        else:
            arguments[name] = Path(value) if isinstance(value, str) else value
    try:
        import_module(f"pipeline_pkg.stages.{stage}").run(**arguments)
    except InputError as error:
        # The workflow prints this from the log when it stops, after Snakemake's own report.
        log.error("%s", error)
        return 1
    except Exception as error:
        log.exception("The %s stage failed: %r", stage, error)
        return 1
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    log.info(
        "Finished in %.1f s, with %.1f s of CPU time and %.0f MB of memory",
        *(time.perf_counter() - started, time.process_time()),
        peak / (2**20 if sys.platform == "darwin" else 2**10),
    )
    return 0
