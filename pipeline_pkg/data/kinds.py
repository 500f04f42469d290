"""The kinds of model, found without importing them."""

from pathlib import Path

LEXICALISED = "lpcfg"
# The best binary tree is read off the gold, so it has parses but no model.
ORACLE = "oracle"


def baseline_modules() -> dict[str, str]:
    files = sorted(Path(__file__).parents[1].glob("models/baselines/[!_]*.py"))
    return {file.stem: f"pipeline_pkg.models.baselines.{file.stem}" for file in files}
