"""Each kind of model, and the module that defines each grammar. This imports none of them."""

from pathlib import Path

LEXICALISED, ENSEMBLE, TRANSFER, LIGHT = "lpcfg", "ensemble", "transfer", "light"
# The best binary tree is read off the gold, so it has parses but no model.
ORACLE = "oracle"
_BASELINES = sorted(path.stem for path in Path(__file__).parent.glob("baselines/[!_]*.py"))
MODULES = {
    # The grammar that `transfer` may have beside its parser is a lexicalised one.
    **dict.fromkeys([LEXICALISED, TRANSFER], "pipeline_pkg.grammar.lpcfg.parser"),
    **{name: f"pipeline_pkg.grammar.baselines.{name}" for name in _BASELINES},
    ENSEMBLE: "pipeline_pkg.grammar.ensemble",
}
WITH_PRIORS = (LEXICALISED, TRANSFER, "released")
