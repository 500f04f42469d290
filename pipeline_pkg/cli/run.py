"""`groundgram run`: settle the config, and hand over to Snakemake."""

import os
import re
import shlex
import shutil
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any, NoReturn

import yaml

from pipeline_pkg.artifacts.files import write_lines
from pipeline_pkg.cli.workflow.locks import try_lock
from pipeline_pkg.config.bundle import WORKFLOW_ROOT
from pipeline_pkg.config.inputs import FLAGS, anchored, config_key
from pipeline_pkg.config.loading import SETTLED_CONFIG, load_preset, merge, nested, override, typed
from pipeline_pkg.config.plan import Plan
from pipeline_pkg.config.schema import SPLITS, Config
from pipeline_pkg.core.errors import InputError, unknown
from pipeline_pkg.core.threads import available_cores

# -n may stand among other short flags, as in -np.
_DRY_RUN = re.compile(r"--dry-?(r|ru|run)?$|-[fFkpT]*n[a-zA-Z]*$")
# Snakemake's options that may send jobs to other machines
_ELSEWHERE = re.compile(r"--executor|-e$|--(workflow-)?profile")
# The config keys that each flag sets
_FLAGS = {
    **{key: [key] for key in ("experiments", "seeds", "language", "heads")},
    **{key: [f"evaluation.{key}"] for key in ("protocol", "max_words")},
    **{key: [f"data.{key}"] for key in ("text", "tokenized", "split_sentences")},
    **{key: [f"data.{key}"] for key in ("images", "features", "ratings_scale")},
    **{flag[2:].replace("-", "_"): [config_key(name)] for name, flag in FLAGS.items()},
    "data": ["data.folder"],
    "frames": [f"data.{split}.frames" for split in SPLITS],
    "inventory": ["vision.inventory"],
    "encoder": ["encoder.model"],
}


def main(arguments: Namespace) -> NoReturn:
    config, out = settle(arguments), arguments.out.expanduser().absolute()
    passed_on, profile = arguments.snakemake_arguments, _profile(arguments.profile)
    is_local = arguments.profile == "local" and not any(map(_ELSEWHERE.match, passed_on))
    # Under conda, the jobs have another torch than this one.
    is_dry = any(map(_DRY_RUN.match, passed_on))
    if config.device == "cuda" and is_local and not is_dry and "conda" not in passed_on:
        from pipeline_pkg.core.hardware import find_device

        find_device(config.device)
    try:
        (out / ".snakemake").mkdir(parents=True, exist_ok=True)
        _take_over(out, is_local, may_be_locked=is_dry or "--unlock" in passed_on)
        text = yaml.safe_dump(config.model_dump(mode="json"), sort_keys=False)
        write_lines(out / SETTLED_CONFIG, text.splitlines())
    except OSError as error:
        raise InputError(
            f"Cannot write in {out}: {error.strerror}. Choose another --out."
        ) from error
    # On a cluster, this machine's cores are no limit on a job's threads.
    cores = arguments.cores or (available_cores() if arguments.profile != "slurm" else None)
    # Working in OUT keeps Snakemake's records with the results, so the folder can be moved.
    command = [
        *(sys.executable, "-m", "pipeline_pkg.cli.workflow.console", out),
        "verbose" if arguments.verbose or is_dry or "--verbose" in passed_on else "quiet",
        *("--snakefile", WORKFLOW_ROOT / "Snakefile"),
        *("--configfile", out / SETTLED_CONFIG),
        *("--workflow-profile", profile),
        *(("--cores", cores) if cores else ()),
        *("--directory", out),
        *passed_on,
    ]
    # Becoming Snakemake means that signals reach it, and that the lock lasts as long as it does.
    os.execv(sys.executable, list(map(str, command)))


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


def settle(arguments: Namespace) -> Config:
    if arguments.text and arguments.captions:
        raise InputError("--text and --captions both name the training sentences. Give one.")
    implied = "text" if arguments.text else "custom" if arguments.captions else "demo"
    values = load_preset(arguments.preset or implied, *arguments.config)
    values = merge(values, _implied_by(arguments, values))
    for assignment in arguments.set:
        values = override(values, assignment)
    for flag, keys in _FLAGS.items():
        for key in keys if getattr(arguments, flag) is not None else ():
            values = merge(values, nested(key, getattr(arguments, flag)))
    if arguments.sweep:
        values = merge(values, _sweep(arguments.sweep))
    plan = Plan(values | {"out": "."})
    if arguments.heads == "content" and plan.experiments and not plan.readers_in_use():
        raise InputError("Only the learnt cues give content heads. Add --experiments transfer.")
    return anchored(plan.config)


def _sweep(assignments: list[str]) -> dict[str, Any]:
    if len(assignments) > 1:
        raise InputError("A run sweeps one key. Give --sweep once, and --set for the others.")
    key, _, text = assignments[0].partition("=")
    values = [typed(value) for value in text.split(",") if value.strip()]
    return {"sweep": {"key": key.strip(), "values": values}}


def _implied_by(arguments: Namespace, values: dict[str, Any]) -> dict[str, Any]:
    """Score each split that a flag gives a file for, and in the convention that one asks for."""
    changes = (
        nested("data.raise_adpositions", arguments.heads == "function") if arguments.heads else {}
    )
    given = {
        split: [getattr(arguments, f"{split}_{kind}") for kind in ("captions", "trees", "deps")]
        for split in SPLITS[1:]
    }
    if any(map(any, given.values())):
        changes["splits"] = [s for s in given if any(given[s]) or s in (values["splits"] or ())]
    if any(any(gold) and not captions for captions, *gold in given.values()):
        changes["evaluation"] = {"trivial": True}
    return changes
