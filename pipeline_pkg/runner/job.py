"""Run one stage as a Snakemake job. Its settings and files arrive as JSON."""

import inspect
import json
import logging
import os
import resource
import shutil
import sys
import time
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from threading import Thread
from typing import Any, NoReturn

from pipeline_pkg.base.errors import INTERRUPTED, InputError
from pipeline_pkg.base.startup import after_imports, exit_at_once
from pipeline_pkg.base.user_code import allowing, blaming
from pipeline_pkg.io.text import UTF_8, decoding_as
from pipeline_pkg.runner.locks import claim_gpu
from pipeline_pkg.runner.records import Record, Records, paths_of, signature

log = logging.getLogger("pipeline_pkg")

Files = dict[str, Any]


def run_and_exit(stage: str, log_file: str, job: str) -> NoReturn:
    status = main(stage, log_file, job)
    if not (status or json.loads(job).get("code")):
        exit_at_once()
    raise SystemExit(status)


def main(stage: str, log_file: str, job: str) -> int:
    started, name = time.perf_counter(), json.loads(stage)["name"].partition(":")[2]
    Thread(target=_stop_when_orphaned, args=[os.getppid()], daemon=True).start()
    try:
        _start_log(log_file)
        _run(stage, **json.loads(job))
    except KeyboardInterrupt:
        log.info("Interrupted")
        return INTERRUPTED
    except InputError as error:
        # The workflow prints this from the log when it stops, after Snakemake's own report.
        log.error("%s", error)
        return 1
    except OSError as error:
        message = f"The stage {name} stopped: {error}. Check the disk, and run the command again."
        log.exception("%s", message)
        # On a full disk, the log may not take it.
        print(f"groundgram: error: {message} (log: {log_file})", file=sys.stderr)
        return 1
    except Exception as error:
        log.exception("The stage %s failed: %r", name, error)
        return 1
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    log.info(
        "Finished in %.1f s, with %.1f s of CPU time and %.0f MB of memory",
        *(time.perf_counter() - started, time.process_time()),
        peak / (2**20 if sys.platform == "darwin" else 2**10),
    )
    return 0


def _run(
    stage: str,
    out: str,
    inputs: Files,
    outputs: Files,
    watched: list[str],
    others: Files,
    is_remote: bool = False,
    code: Sequence[str] = (),
) -> None:
    """Have the outputs written out of sight, and put each in its place once it has a record."""
    records, stated = Records(Path(out)), json.loads(stage)
    signed = signature(stage, inputs, records.contents)
    targets = [path for files in outputs.values() for path in paths_of(files)]
    device = others.pop("device", None)
    arguments = stated["settings"] | _paths(inputs | others) | _paths(outputs, _staged)
    # The rule `fetch` has filled the cache, and a compute node may have no network.
    if arguments.pop("fetched", None) and is_remote:
        os.environ["HF_HUB_OFFLINE"] = "1"
    if gpu := claim_gpu(arguments.pop("gpus", 0), Path(".snakemake")):
        os.environ["CUDA_VISIBLE_DEVICES"] = gpu
    module, _, function = stated["name"].partition(":")
    try:
        for folder in (_staged(target).parent for target in targets):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
        work = getattr(import_module(f"pipeline_pkg.{module}"), function)
        after_imports()
        # Only a job that has reserved a GPU is told of one. A profile may reserve one for all.
        if device and "device" in inspect.signature(work).parameters:
            arguments["device"] = device
        files = list(map(Path, code))
        with decoding_as(arguments.pop("encoding", UTF_8)), allowing(files), blaming(files):
            work(**arguments)
        for target in targets:
            if records.changes(target):
                raise InputError(f"{target} appeared while its job ran. Move it, and run again.")
            records.write(
                target, Record(signed, records.contents(_staged(target)), records.watched(watched))
            )
            _staged(target).replace(target)
    finally:
        for target in targets:
            shutil.rmtree(_staged(target).parent, ignore_errors=True)


def _staged(target: Path) -> Path:
    return target.with_name(f".{target.name}.staged") / target.name


def _start_log(log_file: str) -> None:
    logging.raiseExceptions = False
    warnings = logging.StreamHandler()
    warnings.setFormatter(logging.Formatter("groundgram: warning: %(message)s"))
    warnings.addFilter(lambda record: record.levelno == logging.WARNING)
    log.handlers, log.level = [warnings], logging.INFO
    everything = logging.FileHandler(log_file, "w", encoding="utf-8", errors="replace")
    everything.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    log.addHandler(everything)


def _paths(files: Files, place: Callable[[Path], Path] = Path) -> Files:
    """Besides files, this gets the counts of threads and GPUs, which must not cause a rerun."""
    return {
        name: [place(Path(p)) for p in v]
        if isinstance(v, list)
        else place(Path(v))
        if isinstance(v, str)
        else v
        for name, v in files.items()
    }


def _stop_when_orphaned(parent: int) -> None:
    """A job that outlived a killed Snakemake would race with the next run's."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)
