"""`groundgram run`: settle the config, and hand over to Snakemake."""

import os
import re
import shlex
import shutil
import signal
import sys
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from pipeline_pkg.base.errors import InputError, unknown
from pipeline_pkg.base.files import write_lines
from pipeline_pkg.base.settings import SETTLED_CONFIG
from pipeline_pkg.base.threads import available_cores
from pipeline_pkg.cli.settling import settle
from pipeline_pkg.config.bundle import WORKFLOW_ROOT
from pipeline_pkg.config.loading import Values, as_saved, read_layer
from pipeline_pkg.runner.locks import try_lock
from pipeline_pkg.runner.records import PENDING, SCRATCH

# -n may stand among other short flags, as in -np.
_DRY_RUN = re.compile(r"--dry-?(r|ru|run)?$|-[fFkpT]*n[a-zA-Z]*$")
# Snakemake's options that may send jobs to other machines
_ELSEWHERE = re.compile(r"--executor|-e$|--(workflow-)?profile")
_CONDA = re.compile(r"(--use-|--s\S+=)?conda$")
# Snakemake's options that only look, or tidy up
_LOOKING = re.compile(
    r"--(unlock|dag|d3dag|(rule|file)graph|(detailed-)?summary|list.*|lint|report.*|help)$|-[ShlD]$"
)


def main(arguments: Namespace) -> NoReturn:
    config, out = settle(arguments), arguments.out.expanduser().absolute()
    passed_on, profile = arguments.snakemake_arguments, _profile(arguments.profile)
    is_local = arguments.profile == "local" and not any(map(_ELSEWHERE.match, passed_on))
    is_dry = any(map(_DRY_RUN.match, passed_on))
    # Under conda, the jobs have another torch than this one.
    if config.device == "cuda" and is_local and not (is_dry or any(map(_CONDA.match, passed_on))):
        from pipeline_pkg.base.hardware import find_device

        find_device(config.device)
    settled, values = out / SCRATCH / SETTLED_CONFIG, config.model_dump(mode="json")
    try:
        settled.parent.mkdir(parents=True, exist_ok=True)
        _take_over(out, is_local, may_be_locked=is_dry or "--unlock" in passed_on)
        write_lines(settled, [as_saved(values, Path("-"))])
        (out / SCRATCH / PENDING).unlink(missing_ok=True)
        if _is_new(values, out, is_dry or any(map(_LOOKING.match, passed_on))):
            write_lines(out / SCRATCH / PENDING, as_saved(values, out).splitlines())
    except OSError as error:
        raise InputError(
            f"Cannot write in {out}: {error.strerror}. Choose another --out."
        ) from error
    # On a cluster, this machine's cores are no limit on a job's threads.
    cores = arguments.cores or (available_cores() if arguments.profile != "slurm" else None)
    # Working in OUT keeps Snakemake's records with the results, so the folder can be moved.
    command = [
        *(sys.executable, "-m", "pipeline_pkg.runner.console", out),
        "verbose" if arguments.verbose or is_dry or "--verbose" in passed_on else "quiet",
        *("--snakefile", WORKFLOW_ROOT / "Snakefile"),
        *("--configfile", settled),
        *("--workflow-profile", profile),
        *(("--cores", cores) if cores else ()),
        *("--directory", out),
        *passed_on,
    ]
    # Becoming Snakemake means that signals reach it, and that the lock lasts as long as it does.
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    os.execv(sys.executable, list(map(str, command)))


def _is_new(values: Values, out: Path, only_looks: bool) -> bool:
    """Say whether the settings are to be saved. A look leaves any that are there as they are."""
    if not (out / SETTLED_CONFIG).exists():
        return True
    with suppress(InputError):
        return not only_looks and read_layer(out / SETTLED_CONFIG) != values
    return not only_looks


def _profile(name: str) -> Path:
    bundled = {path.name: path for path in (WORKFLOW_ROOT / "workflow/profiles").iterdir()}
    if name not in bundled and not Path(name).is_dir():
        raise unknown("profile or folder", name, sorted(bundled))
    if name == "slurm" and not shutil.which("sbatch"):
        raise InputError("The profile slurm needs sbatch. Run this on the cluster's login node.")
    return bundled.get(name) or Path(name).absolute()


def _take_over(out: Path, is_local: bool, may_be_locked: bool) -> None:
    """Refuse a folder that is in use, and clear the locks that a killed local run left."""
    is_ours, stale = try_lock(out / ".snakemake/groundgram.lock"), out / ".snakemake/locks"
    if is_ours is False:
        raise InputError(f"Another run is working in {out}. Wait for it, or choose another --out.")
    if not any(stale.glob("*")) or may_be_locked:
        return
    if not (is_ours and is_local):
        raise InputError(
            f"A run in {out} was killed, or is still going. Cancel any jobs that it left, run "
            f"`groundgram run --out {shlex.quote(str(out))} -- --unlock`, and then this command."
        )
    shutil.rmtree(stale)
