"""`groundgram stages`: what each rule reads and writes, and how to rerun it."""

from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from snakemake.api import SnakemakeApi
from snakemake.io import WILDCARD_REGEX
from snakemake.settings.types import ConfigSettings, OutputSettings, ResourceSettings

from pipeline_pkg.config.bundle import WORKFLOW_ROOT


def main(arguments: Namespace) -> int:
    with TemporaryDirectory() as folder, SnakemakeApi(OutputSettings()) as api:
        settings = ResourceSettings(cores=1), ConfigSettings(config={"out": "."})
        workflow = api.workflow(
            *settings, snakefile=WORKFLOW_ROOT / "Snakefile", workdir=Path(folder)
        )
        for rule in (rule for rule in workflow._workflow.rules if rule.output):
            reads = ", ".join(rule.input.keys()) or (
                "what its experiment needs" if rule.input else "nothing"
            )
            print(f"{rule.name}: {rule.docstring}\n  reads   {reads}")
            print(f"  writes  {', '.join(map(_shown, rule.output))}")
            print(f"  rerun   -- --forcerun {rule.name}")
    print(
        "\nA stage reruns by itself when its settings, inputs or code change. To force one, and all"
        "\nthat follows it:\n\n  groundgram run --out OUT -- --forcerun align"
    )
    return 0


def _shown(pattern: str) -> str:
    """Write each wildcard as its name in capitals, without the constraint that Snakemake adds."""
    return WILDCARD_REGEX.sub(lambda match: match["name"].upper(), pattern)
