"""`groundgram run`: settle the config, and hand over to Snakemake."""

import subprocess
import sys
from argparse import Namespace
from pathlib import Path

import yaml

from pipeline_pkg.config.inputs import anchored
from pipeline_pkg.config.loading import WORKFLOW_ROOT, load_preset, merge, override
from pipeline_pkg.config.plan import Plan
from pipeline_pkg.config.schema import Config
from pipeline_pkg.data.files import write_lines
from pipeline_pkg.errors import InputError

SETTLED_CONFIG = "run-config.yaml"


def main(arguments: Namespace) -> int:
    config, out = settle(arguments), arguments.out.expanduser().absolute()
    if config.device == "cuda" and not arguments.snakemake_arguments:
        # With further arguments, the jobs may be bound for another machine.
        from pipeline_pkg.models.hardware import find_device

        find_device(config.device)
    try:
        text = yaml.safe_dump(config.model_dump(mode="json"), sort_keys=False)
        write_lines(out / SETTLED_CONFIG, text.splitlines())
    except OSError as error:
        raise InputError(
            f"Cannot write in {out}: {error.strerror}. Choose another --out."
        ) from error
    # Working in OUT keeps Snakemake's records with the results, so the folder can be moved.
    return subprocess.call(
        [
            *(sys.executable, "-m", "snakemake"),
            *("--snakefile", WORKFLOW_ROOT / "Snakefile"),
            *("--configfile", out / SETTLED_CONFIG),
            *("--workflow-profile", Path(WORKFLOW_ROOT, "workflow", "profiles", "local")),
            *("--directory", out),
            *("--cores", str(arguments.cores)),
            *arguments.snakemake_arguments,
        ]
    )


def settle(arguments: Namespace) -> Config:
    values = load_preset(arguments.preset, *arguments.config)
    for assignment in arguments.set:
        values = override(values, assignment)
    for key in ("experiments", "seeds"):
        if getattr(arguments, key) is not None:
            values[key] = getattr(arguments, key)
    if arguments.data:
        values = merge(values, {"data": {"folder": arguments.data}})
    return anchored(Plan(values | {"out": "."}).config)
