"""A checked config, and what it asks the workflow to build."""

from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from pipeline_pkg.config import inputs
from pipeline_pkg.config.recipes import System, resolve
from pipeline_pkg.config.schema import Config
from pipeline_pkg.config.validation import unknown, validate
from pipeline_pkg.errors import InputError

# With two seeds, each agrees with the other equally.
SEEDS_FOR_AGREEMENT = 3


class Run(NamedTuple):
    experiment: str
    seed: int
    split: str
    decoder: str
    priors: bool


class Plan:
    def __init__(self, values: Mapping[str, Any]) -> None:
        self.config = config = validate(Config, values)
        self.systems = resolve(config)
        self.experiments = list(self.systems) if "all" in config.experiments else config.experiments
        for name in self.experiments:
            if name not in self.systems:
                raise unknown("experiment", name, self.systems)
        for run in self.runs():
            if run.decoder == "viterbi" and self.systems[run.experiment].ensemble:
                raise InputError(
                    f"{run.experiment} is an ensemble, which has no single best derivation. "
                    "Use the decoder joint or mbr in place of viterbi."
                )
        self._check_files()

    def file(self, name: str) -> Path | None:
        return inputs.locate(self.config, name)

    def has_gold(self, split: str) -> bool:
        return bool(self.file(f"{split}_trees") or self.file(f"{split}_dependencies"))

    def runs(self) -> Iterator[Run]:
        config = self.config
        for name, seed, split in product(self.experiments, config.seeds, config.splits):
            default = self.systems[name].settings.parsing
            decoders = dict.fromkeys([default.decoder, *config.evaluation.decoders])
            for decoder in decoders:
                for priors in dict.fromkeys([default.priors, *config.evaluation.priors]):
                    yield Run(name, seed, split, decoder, priors)

    def compared_by_agreement(self) -> list[str]:
        if len(self.config.seeds) < SEEDS_FOR_AGREEMENT or not self.file("dev_captions"):
            return []
        return [name for name in self.experiments if _is_trained(self.systems[name])]

    def _selections(self, names: list[str]) -> set[str]:
        """Return the ways of choosing a checkpoint that these experiments and their sources use."""
        found: set[str] = set()
        for system in map(self.systems.__getitem__, names):
            if _is_trained(system):
                found.add(system.settings.training.select)
            found |= self._selections(system.sources())
        return found

    def _check_files(self) -> None:
        config, selections = self.config, self._selections(self.experiments)
        splits = ["train", *config.splits]
        if selections - {"last"} or self.compared_by_agreement():
            splits.append("dev")
        inputs.require(config, "ratings", optional=True)
        for split in splits:
            inputs.require(config, f"{split}_captions", optional=False)
            inputs.require(config, f"{split}_frames", optional=True)
        for split, kind in product(config.splits, ["trees", "dependencies"]):
            inputs.require(config, f"{split}_{kind}", optional=True)
        if "gold_f1" in selections:
            inputs.require(config, "dev_trees", optional=False)
        vectors = config.vectors.pretrained
        if vectors and not Path(vectors).is_file():
            raise InputError(f"{vectors} does not exist. Correct vectors.pretrained.")


def _is_trained(system: System) -> bool:
    return system.settings.model.grammar and not system.ensemble
