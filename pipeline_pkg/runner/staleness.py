"""Snakemake's graph of jobs, made to go by content and to leave alone what it did not write.

Snakemake goes by the times and names of files, and deletes a job's outputs when it starts. Neither
can be turned off, so `install` puts a subclass in the place of its DAG.
"""

import shutil
import sys
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any, ClassVar

import snakemake.workflow
from snakemake.dag import DAG
from snakemake.jobs import Job

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.settings import SETTLED_CONFIG
from pipeline_pkg.runner.records import PENDING, REFUSAL, SCRATCH, Record, Records, signature
from pipeline_pkg.store.migrations import EARLIER


class ContentDAG(DAG):
    # Those of the user's folder, and then of each inner run
    folders: ClassVar[dict[Path, Records]] = {}
    out: ClassVar[Path]

    def _records_of(self, job: Any) -> Records:
        return next(self.folders[p] for p in Path(job.output[0]).parents if p in self.folders)

    async def update_needrun(self, create_inventory: bool = False) -> None:
        self.workflow.dag_settings.rerun_triggers = frozenset()
        if self.workflow.local_exec:
            # Its limiter leaves a timer for each finished job, which wakes it every second.
            self.workflow.scheduling_settings.max_jobs_per_timespan = None
        jobs = [job for job in self.jobs if job.output]
        if not self._finished:
            self.forcefiles.update(
                file for job in jobs if self._is_stale(job) for file in job.output
            )
        await super().update_needrun(create_inventory)
        if not self._finished and not self._running:
            try:
                self._check_inputs(jobs)
                for job in self.needrun_jobs():
                    self._check_outputs(job)
            except InputError as error:
                refuse(self.out, error)
            for records in self.folders.values():
                records.keep_digests()
            _save_settings(self.folders[self.out])

    def register_running(self, jobs: Any) -> None:
        """Check the outputs again, as one may have been edited while earlier jobs ran."""
        for job in () if self.workflow.dryrun else jobs:
            try:
                for output in self._check_outputs(job):
                    set_aside(output, self.out)
            except InputError as error:
                refuse(self.out, error)
        super().register_running(jobs)

    async def check_output_mtime(self, *_: object) -> None:
        """An input that is dated in the future is no fault."""

    def _is_stale(self, job: Any) -> bool:
        records = self._records_of(job)

        def contents(path: Path) -> dict[str, str]:
            # An intermediate file may have been deleted to save space.
            gone = None if path.exists() else records.read(path)
            return gone.files if gone else records.contents(path)

        inputs = {name: files for name, files in job.input.items() if files != []}
        current = signature(job.params.stage, inputs, contents)
        for output in map(Path, job.output):
            record = records.read(output)
            if (
                not record
                or record.signature != current
                or record.watched != records.watched(record.watched)
            ):
                return True
        return False

    def _check_inputs(self, jobs: list[Any]) -> None:
        made = {str(file) for job in jobs for file in job.output}
        places = {Path(file).resolve() for file in made}
        for file in {str(file) for job in jobs for file in job.input} - made:
            if not places.isdisjoint([Path(file).resolve(), *Path(file).resolve().parents]):
                raise InputError(
                    f"{file} is an input, but this run writes there too. Move it, or choose "
                    "another --out."
                )

    def _check_outputs(self, job: Any) -> list[Path]:
        """Refuse to replace a user's file. Return the outputs that an earlier release left."""
        earlier = []
        for output in map(Path, job.output):
            records = self._records_of(job)
            if not (changed := records.changes(output)):
                continue
            is_recorded, log = records.read(output), Path(job.log[0])
            # Those have no records, but their logs say that they were written here.
            if not is_recorded and log.is_file() and b" INFO Finished in " in log.read_bytes():
                earlier.append(output)
                continue
            origin = (
                "has been changed or added since the last run"
                if is_recorded
                else "was not written by groundgram"
            )
            raise InputError(
                f"{changed[0].absolute()} {origin}, and this run would replace it. Rename it, move "
                "it or delete it, or choose another --out."
            )
        return earlier


def install(records: Records, is_inner: bool) -> None:
    """Call this for each run while the Snakefile is read, which is before its graph is built."""
    if not is_inner:
        ContentDAG.out, ContentDAG.folders = records.out, {}
    ContentDAG.folders[records.out], snakemake.workflow.DAG = records, ContentDAG
    Job.output_mintime = property(_no_time)


def refuse(out: Path, error: InputError) -> None:
    """End a run with one line, which `groundgram run` finds in a file."""
    if (out / SCRATCH).is_dir():
        (out / SCRATCH / REFUSAL).write_text(str(error), "utf-8")
    print(f"groundgram: error: {error}", file=sys.stderr)
    raise SystemExit(1)


def set_aside(path: Path, out: Path, keep: Callable[[Path, Path], object] = Path.rename) -> None:
    """Keep a file that is about to be written again, and that nothing shows to be untouched."""
    first = out / EARLIER / path.relative_to(out)
    first.parent.mkdir(parents=True, exist_ok=True)
    names = (
        first.with_name(f"{first.stem}.{n}{first.suffix}") if n > 1 else first for n in count(1)
    )
    keep(path, next(name for name in names if not name.exists()))


def _save_settings(records: Records) -> None:
    out = records.out
    pending, saved = out / SCRATCH / PENDING, out / SETTLED_CONFIG
    if pending.is_file():
        if records.changes(saved):
            # A copy, so that a kill leaves the folder with its settings.
            set_aside(saved, out, shutil.copyfile)
        records.write(saved, Record("", records.contents(pending), {}))
        pending.replace(saved)


async def _no_time(job: Any) -> None:
    """Without the time of a job's outputs, Snakemake compares none."""
