"""Run the preset `text` on a target treebank's words, and score its test file."""

import subprocess
import sys
from pathlib import Path

from pipeline_pkg.base.files import write_lines
from pipeline_pkg.io.treebanks import TARGET, list_treebanks
from pipeline_pkg.store.results import SCORES

MAX_WORDS = 40
RECIPES = "recipes: {statistics: {extends: transfer, transfer: {encoder: false}}}"


def targets(folder, names):
    """Return each target's files, by their splits."""
    found = list_treebanks(Path(folder).resolve())
    chosen = names or [name for name, treebank in found.items() if treebank.role == TARGET]
    return {name: {f.name.partition(".")[0]: f for f in found[name].files} for name in chosen}


def scores(out, files, experiments, *options, text=("test", "dev", "train"), targets=()):
    """Return each experiment's DAS. `targets` are further files to build."""
    write_lines(out / "recipes.yaml", [RECIPES])
    command = [
        *(sys.executable, "-m", "pipeline_pkg", "run", "--out", out, "--fresh"),
        *("--text", *(files[split] for split in text if split in files)),
        *("--config", out / "recipes.yaml", "--experiments", experiments, *options),
        *("--test-deps", files["test"], "--protocol", "ud", "--max-words", MAX_WORDS, "--cores", 1),
    ]
    command += ["--", "scores.parquet", *targets]
    subprocess.run(list(map(str, command)), check=True, stdout=sys.stderr)
    found = {row["experiment"]: row["das"] for row in SCORES.rows(out / "scores.parquet")}
    return {name: round(found[name], 2) for name in experiments.split(",")}
