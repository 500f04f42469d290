"""What a run on captions has built, as the report's sections read it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pipeline_pkg.artifacts.grounding import SITUATIONS
from pipeline_pkg.artifacts.images import IMAGES, STAND_IN
from pipeline_pkg.artifacts.parquet import TEXT, Row
from pipeline_pkg.artifacts.parses import read_gold_sentences
from pipeline_pkg.artifacts.results import SCORES
from pipeline_pkg.artifacts.text import TOKENS
from pipeline_pkg.core.parse import GoldSentence
from pipeline_pkg.core.settings import NO_TREE
from pipeline_pkg.evaluation.protocols import Protocol
from pipeline_pkg.evaluation.scorer import Scorer


class Sizes(NamedTuple):
    """A value for each sentence of a split."""

    words: NDArray[np.int64]
    tokens: NDArray[np.int64]
    is_framed: NDArray[np.bool_]
    has_image: NDArray[np.bool_]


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
    is_mscoco: bool
    _scorers: dict[str, Scorer] = field(default_factory=dict)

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

    @cached_property
    def scores(self) -> pd.DataFrame:
        table = SCORES.table(self.files["scores"]).to_pandas()
        return table[table.experiment.isin(self.systems)]

    def scorer(self, split: str) -> Scorer:
        if split not in self._scorers:
            files = self.files[f"gold/{split}"], self.files[f"gold/whole/{split}"]
            self._scorers[split] = Scorer(self.protocol, *files)
        return self._scorers[split]

    def sizes(self, split: str) -> Sizes:
        pools = [
            pa.array([row["image_id"] for row in kind.rows(path, "image_id")] if path else [], TEXT)
            for kind, path in (
                (SITUATIONS, self.files[f"situations/{split}"]),
                (IMAGES, self.files.get("images")),
            )
        ]
        file = TOKENS.open(self.files[f"tokens/{split}"])
        batches = (
            [pc.list_value_length(batch[name]) for name in ("words", "tokens")]
            + [pc.is_in(batch["image_id"], pool) for pool in pools]
            for batch in file.iter_batches(columns=["image_id", "words", "tokens"])
        )
        return Sizes._make(map(np.concatenate, zip(*batches, strict=True)))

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
