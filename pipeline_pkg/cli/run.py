"""`groundgram run`: settle the config, and hand over to Snakemake."""

import subprocess
import sys
from argparse import Namespace
from pathlib import Path

import yaml

from pipeline_pkg.config.inputs import FLAGS, anchored, config_key
from pipeline_pkg.config.loading import WORKFLOW_ROOT, load_preset, merge, nested, override
from pipeline_pkg.config.plan import Plan
from pipeline_pkg.config.schema import SPLITS, Config
from pipeline_pkg.data.files import write_lines
from pipeline_pkg.errors import InputError

SETTLED_CONFIG = "run-config.yaml"
# The config keys that each flag sets
_FLAGS = {
    **{key: [key] for key in ("experiments", "seeds", "language")},
    **{key: [f"data.{key}"] for key in ("images", "features", "ratings_scale")},
    **{flag[2:].replace("-", "_"): [config_key(name)] for name, flag in FLAGS.items()},
    "data": ["data.folder"],
    "frames": [f"data.{split}.frames" for split in SPLITS],
    "inventory": ["vision.inventory"],
}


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
    preset = arguments.preset or ("custom" if arguments.captions else "demo")
    values = load_preset(preset, *arguments.config)
    if arguments.test_captions:
        values["splits"] = ["dev", "test"]
    for assignment in arguments.set:
        values = override(values, assignment)
    for flag, keys in _FLAGS.items():
        for key in keys if getattr(arguments, flag) is not None else ():
            values = merge(values, nested(key, getattr(arguments, flag)))
    return anchored(Plan(values | {"out": "."}).config)
