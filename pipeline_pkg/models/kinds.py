"""Each kind of parser, and the module that defines its `Model`. This imports none of them."""

from pathlib import Path

LEXICALISED, ENSEMBLE, LIGHT = "lpcfg", "ensemble", "light"
# The best binary tree is read off the gold, so it has parses but no model.
ORACLE = "oracle"

MODULES = (
    {LEXICALISED: "pipeline_pkg.models.lpcfg.parser"}
    | {
        file.stem: f"pipeline_pkg.models.baselines.{file.stem}"
        for file in sorted(Path(__file__).parent.glob("baselines/[!_]*.py"))
    }
    | {ENSEMBLE: "pipeline_pkg.models.ensemble", LIGHT: "pipeline_pkg.models.light"}
)
