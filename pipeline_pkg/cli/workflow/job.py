"""Run one stage as a Snakemake job. Its settings and files arrive as JSON."""

import json
import logging
import os
import resource
import sys
import time
from importlib import import_module
from pathlib import Path
from threading import Thread
from typing import Any

from pipeline_pkg.cli.workflow.locks import claim_gpu
from pipeline_pkg.core.errors import INTERRUPTED, InputError
from pipeline_pkg.formats.text import UTF_8, decoding_as

log = logging.getLogger("pipeline_pkg")


def main(stage: str, log_file: str, settings: str, files: str) -> int:
    started = time.perf_counter()
    Thread(target=_stop_when_orphaned, args=[os.getppid()], daemon=True).start()
    try:
        _start_log(log_file)
        arguments = json.loads(settings) | _paths(json.loads(files))
        if gpu := claim_gpu(arguments.pop("gpus", 0), Path(".snakemake")):
            os.environ["CUDA_VISIBLE_DEVICES"] = gpu
        with decoding_as(arguments.pop("encoding", UTF_8)):
            import_module(f"pipeline_pkg.stages.{stage}").run(**arguments)
    except KeyboardInterrupt:
        log.info("Interrupted")
        return INTERRUPTED
    except InputError as error:
        # The workflow prints this from the log when it stops, after Snakemake's own report.
        log.error("%s", error)
        return 1
    except OSError as error:
        message = f"The {stage} stage stopped: {error}. Check the disk, and run the command again."
        log.exception("%s", message)
        # On a full disk, the log may not take it.
        print(f"groundgram: error: {message} (log: {log_file})", file=sys.stderr)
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


def _start_log(log_file: str) -> None:
    logging.raiseExceptions = False
    warnings = logging.StreamHandler()
    warnings.setFormatter(logging.Formatter("groundgram: warning: %(message)s"))
    warnings.addFilter(lambda record: record.levelno == logging.WARNING)
    log.handlers, log.level = [warnings], logging.INFO
    everything = logging.FileHandler(log_file, "w", encoding="utf-8", errors="replace")
    everything.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    log.addHandler(everything)


def _paths(files: dict[str, Any]) -> dict[str, Any]:
    """Besides files, this gets the counts of threads and GPUs, which must not cause a rerun."""
    return {
        name: list(map(Path, v)) if isinstance(v, list) else Path(v) if isinstance(v, str) else v
        for name, v in files.items()
    }


def _stop_when_orphaned(parent: int) -> None:
    """A job that outlived a killed Snakemake would race with the next run's."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)
