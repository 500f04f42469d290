"""What a run on captions has built, as the report's sections read it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from pipeline_pkg.artifacts.images import IMAGES, STAND_IN
from pipeline_pkg.artifacts.parquet import Row
from pipeline_pkg.artifacts.parses import read_gold_sentences
from pipeline_pkg.artifacts.text import TOKENS
from pipeline_pkg.core.parse import GoldSentence
from pipeline_pkg.core.settings import NO_TREE
from pipeline_pkg.evaluation.protocols import Protocol


@dataclass
class Study:
    # For each experiment: its settings, with `predicts`, `control`, `seen` and `ensemble`
    systems: Mapping[str, Mapping[str, Any]]
    seeds: list[int]
    splits: list[str]
    # By names such as `tokens/dev` and `metrics/lpcfg/1`; absent where there is no such file
    files: Mapping[str, Path]
    photographs: Path | None
    protocol: Protocol
    is_text: bool

    @property
    def shown(self) -> str:
        """The split that the figures come from."""
        return self.splits[-1] if self.splits else "train"

    @cached_property
    def tokens(self) -> list[Row]:
        """The shown split's captions, or its first row group when that is the training split."""
        file = TOKENS.open(self.files[f"tokens/{self.shown}"])
        return (file.read() if self.splits else file.read_row_group(0)).to_pylist()

    @cached_property
    def gold(self) -> dict[str, list[GoldSentence]]:
        paths = {split: self.files.get(f"gold/{split}") for split in ["train", *self.splits]}
        return {split: read_gold_sentences(path) if path else [] for split, path in paths.items()}

    def frame(self, name: str) -> pd.DataFrame:
        return pd.read_parquet(self.files[name])

    @cached_property
    def has_stand_in(self) -> bool:
        rows = IMAGES.rows(self.files["images"], "source") if "images" in self.files else []
        return any(row["source"] == STAND_IN for row in rows)

    def label(
        self, name: Any, decoder: Any = None, priors: Any = None, *, with_seen: bool = True
    ) -> str:
        """Name an experiment, with whatever sets a run apart from its defaults."""
        system = self.systems[name]
        notes = [STAND_IN] if system["model"]["images"] and self.has_stand_in else []
        if with_seen and system["seen"] != NO_TREE:
            notes.append(f"has seen {system['seen']}")
        if decoder not in (None, system["parsing"]["decoder"]):
            notes.append(decoder)
        if priors not in (None, system["parsing"]["priors"]):
            notes.append(f"priors {'on' if priors else 'off'} at inference")
        return f"{name} ({', '.join(notes)})" if notes else name
