"""An inner run: the whole pipeline under its own config, as a part of a larger workflow."""

import re
from collections.abc import Callable, Iterable, Mapping
from os.path import normpath
from pathlib import Path
from typing import Any, NamedTuple

from pipeline_pkg.base.files import write_lines
from pipeline_pkg.base.settings import HERE
from pipeline_pkg.config.loading import Values, layered, load_preset, replacing
from pipeline_pkg.config.plan import Plan


class Scorer(NamedTuple):
    """A stage that writes a run's figures to `scores`."""

    stage: str
    inputs: Mapping[str, str | list[str]]
    settings: Mapping[str, Any] = {}


class Run(NamedTuple):
    """In its config and its scorer's inputs, a path that starts with {here} is in its folder."""

    corpus: str
    condition: str
    config: Values | None  # over its `preset`; None if the scorer does all the work
    scorer: Scorer | None = None  # without one, the figures are the run's own `scores`
    # Its input files that no data folder has, and what gives the lines of each
    files: Mapping[str, Callable[[], Iterable[str]]] = {}
    scores: str = "scores.parquet"

    @property
    def name(self) -> str:
        return f"{self.corpus}/{self.condition}"

    def figures(self, parent: str) -> str:
        return f"{parent}/{self.name}" + (".parquet" if self.scorer else f"/{self.scores}")

    def rule_prefix(self, parent: str) -> str:
        return re.sub(r"\W", "_", f"{Path(parent).name}__{self.corpus}__{self.condition}__")

    def scorer_inputs(self, parent: str) -> dict[str, str | list[str]]:
        placed = replacing(dict(self.scorer.inputs if self.scorer else {}), HERE, self._in(parent))
        return {
            key: normpath(files) if isinstance(files, str) else list(map(normpath, files))
            for key, files in placed.items()
        }

    def write_files(self, parent: str) -> None:
        """A plan depends on what they hold, so they are there before any job is."""
        for name, lines in self.files.items():
            write_lines(Path(self._in(parent), name), lines())

    def plan(self, parent: str, shared: Values) -> Plan:
        """`shared` is what it takes from the config of the workflow around it."""
        own = replacing(self.config, HERE, self._in(parent))
        return Plan(layered(load_preset(own["preset"]), shared, own | {"out": self._in(parent)}))

    def _in(self, parent: str) -> str:
        return f"{parent}/{self.name}"
