"""What a run has built, as the report's sections read it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pipeline_pkg.base.settings import NO_TREE
from pipeline_pkg.doc import Sentence
from pipeline_pkg.evaluate.protocols import Protocol
from pipeline_pkg.store.grounding import SITUATIONS
from pipeline_pkg.store.images import IMAGES, STAND_IN
from pipeline_pkg.store.parquet import GROUP_ROWS, TEXT
from pipeline_pkg.store.results import SCORES
from pipeline_pkg.store.sentences import SENTENCES, read_sentences


class Sizes(NamedTuple):
    """A value for each sentence of a split."""

    words: NDArray[np.int64]
    tokens: NDArray[np.int64]
    is_framed: NDArray[np.bool_]
    has_image: NDArray[np.bool_]


@dataclass
class Study:
    """A run's experiments, and the files that they have made."""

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

    @property
    def shown(self) -> str:
        """The split that the figures come from."""
        return self.splits[-1] if self.splits else "train"

    @cached_property
    def tokens(self) -> list[Sentence]:
        """The shown split's sentences, or its first row group when that is the training split."""
        found = read_sentences(self.files[f"tokens/{self.shown}"])
        return list(islice(found, None if self.splits else GROUP_ROWS))

    @cached_property
    def gold(self) -> dict[str, list[Sentence]]:
        paths = {split: self.files.get(f"gold/{split}") for split in ["train", *self.splits]}
        return {split: list(read_sentences(path)) if path else [] for split, path in paths.items()}

    @cached_property
    def scores(self) -> pd.DataFrame:
        """The rows of scores.parquet, the trivial parsers' among them."""
        path = self.files.get("scores")
        return (SCORES.table(path) if path else SCORES.schema.empty_table()).to_pandas()

    def sizes(self, split: str) -> Sizes:
        pools = [
            pa.array([row["image_id"] for row in kind.rows(path, "image_id")] if path else [], TEXT)
            for kind, path in (
                (SITUATIONS, self.files.get(f"situations/{split}")),
                (IMAGES, self.files.get("images")),
            )
        ]
        file = SENTENCES.open(self.files[f"tokens/{split}"])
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
