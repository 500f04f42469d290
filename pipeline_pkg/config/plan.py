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
from pipeline_pkg.readers.inventory import inventory_files
from pipeline_pkg.vision.labeller import DEFAULT_INVENTORY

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
        self.photographs = inputs.in_folder(config, config.data.images, "data.images")
        self.features = inputs.in_folder(config, config.data.features, "data.features")
        inventory = inputs.in_folder(config, config.vision.inventory, "vision.inventory")
        self.inventory = inventory_files(inventory or DEFAULT_INVENTORY)
        self._check_files()
        self._check_grounding()

    def given(self, name: str) -> Path | None:
        return inputs.locate(self.config, name)

    def file(self, name: str) -> Path | None:
        """Return the file that stages read, which for a held-out split is not the user's own."""
        split, _, kind = name.partition("_")
        if kind == "captions" and self.is_held_out(split):
            return Path(self.config.out, "data", "split", f"{name}.parquet")
        if kind == "frames" and self.is_held_out(split):
            return self.given(name) or self.given("train_frames")
        return self.given(name)

    def is_held_out(self, split: str) -> bool:
        """Say whether a split is a part of the file of training captions."""
        is_cut = self.config.data.hold_out is not None
        return is_cut and (split == "train" or not self.given(f"{split}_captions"))

    def estimates_concreteness(self) -> bool:
        if self.config.concreteness == "auto":
            return self._has_images() and not self.file("ratings")
        return self.config.concreteness == "estimated"

    def _has_images(self) -> bool:
        return bool(self.photographs or self.features or self.file("train_frames"))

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
            optional = split != "train" and self.is_held_out(split)
            inputs.require(config, f"{split}_captions", optional)
            inputs.require(config, f"{split}_frames", optional=True)
        for split, kind in product(config.splits, ["trees", "dependencies"]):
            inputs.require(config, f"{split}_{kind}", optional=True)
            if self.file(f"{split}_{kind}") and self.is_held_out(split):
                raise InputError(
                    f"Gold files for {split} need their captions. Give --{split}-captions."
                )
        if "gold_f1" in selections:
            inputs.require(config, "dev_trees", optional=False)
        vectors = config.vectors.pretrained
        if vectors and not Path(vectors).is_file():
            raise InputError(f"{vectors} does not exist. Correct vectors.pretrained.")

    def _check_grounding(self) -> None:
        for path in [self.features, *(self.inventory if self.photographs else [])]:
            if path and not path.is_file():
                raise InputError(f"{path} does not exist. Correct --features or --inventory.")
        if (scale := self.config.data.ratings_scale) and scale[0] == scale[1]:
            raise InputError("The ratings' scale needs two different numbers, as in 1,7.")
        if self.estimates_concreteness() and not self._has_images():
            raise InputError("To estimate concreteness, give --images, --features or --frames.")


def _is_trained(system: System) -> bool:
    return system.settings.model.grammar and not system.ensemble
