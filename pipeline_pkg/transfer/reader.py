"""The cue networks, adapted to one corpus: from its sentences, or new ones, to their cues."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.numpy import load_file, save
from scipy.special import log_softmax

from pipeline_pkg.artifacts.files import atomic
from pipeline_pkg.artifacts.model import damaged
from pipeline_pkg.artifacts.networks import Adaptation, read_adaptation, write_adaptation
from pipeline_pkg.core.punctuation import find_leaves
from pipeline_pkg.core.sentence import Cues, Sentence
from pipeline_pkg.core.universal import RELATIONS
from pipeline_pkg.transfer.branching import leaning
from pipeline_pkg.transfer.committee import CAPTIONS, Committee
from pipeline_pkg.transfer.encoder import TextEncoder
from pipeline_pkg.transfer.network import CONVENTIONS
from pipeline_pkg.transfer.passage import Passage, Vote
from pipeline_pkg.transfer.roots import root_scores
from pipeline_pkg.transfer.statistics.tables import Tables, read_tables, write_tables
from pipeline_pkg.transfer.statistics.text import Array
from pipeline_pkg.transfer.weighing import view_weights

_TABLES, _CENTRE = "statistics.parquet", "centre.safetensors"
_LEAST_LOG = -30
_IS_ROOT = torch.tensor([name == "root" for name in RELATIONS])


@dataclass
class Reader:
    committee: Committee
    tables: Tables
    centre: Array  # the corpus's mean encoding
    adaptation: Adaptation

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            centre = load_file(folder / _CENTRE)["centre"]
        except (OSError, SafetensorError, KeyError) as error:
            raise damaged(folder / _CENTRE) from error
        tables = read_tables(folder / _TABLES)
        return cls(Committee.load(folder), tables, centre, read_adaptation(folder))

    def save(self, folder: Path) -> None:
        with atomic(folder) as partial:
            partial.mkdir()
            self.committee.save(partial)
            write_tables(partial / _TABLES, self.tables)
            write_adaptation(partial, self.adaptation)
            (partial / _CENTRE).write_bytes(save({"centre": self.centre}))

    def use_encoder(self, name: str | None) -> None:
        """Read another copy of the encoder or, with None, do without."""
        if name is None:
            weights = view_weights(None, CAPTIONS in self.adaptation.weights)
            self.adaptation = self.adaptation._replace(encoder=None, weights=weights, roots=0)
        elif self.adaptation.encoder:
            self.adaptation = self.adaptation._replace(encoder=name)

    def read(
        self, sentences: Sequence[Sentence], encodings: Sequence[Array] = (), threads: int = 1
    ) -> list[Cues | None]:
        """A sentence past MAX_TOKENS gets None. Without `encodings`, the encoder is run here."""
        lines = [sentence.tokens or sentence.words for sentence in sentences]
        found: list[Cues | None] = [None] * len(lines)
        chosen = [index for index, sentence in enumerate(sentences) if sentence.is_readable()]
        if not chosen:
            return found
        text, vectors = [lines[index] for index in chosen], None
        if self.adaptation.encoder:
            own = [encodings[i] for i in chosen] if encodings else self.encoder.encode(text)
            vectors = centred(own, self.centre)

        def keep(batch: Array, vote: Vote) -> None:
            for at, scores in zip(batch, self._scores(vote), strict=True):
                words = sentences[chosen[at]].words
                cues = _of_words(np.array(find_leaves(words, text[at])), *scores)
                found[chosen[at]] = self._with_habits(cues, words)

        voices = self.committee.voices(self.adaptation.weights)
        Passage(self.tables, text, vectors, threads).vote(voices, keep)
        return found

    def _with_habits(self, cues: Cues, words: Sequence[str]) -> Cues:
        """Add what self-training found of the corpus's branching and of its roots."""
        if weight := self.adaptation.roots:
            arcs = cues.arcs + weight * np.diag(root_scores(self.tables, words, cues))
            cues = cues._replace(arcs=_normalised(arcs))
        return cues._replace(spans=leaning(cues.spans, self.adaptation.branching))

    def _scores(self, vote: Vote) -> Iterator[tuple[Array, ...]]:
        convention = CONVENTIONS.index(self.adaptation.heads)
        batch, n = vote.tags.shape[:2]
        heads = torch.arange(n, device=vote.tags.device).expand(batch, n, n)
        relations = vote.relations(heads, convention).cpu().masked_fill(_IS_ROOT, -torch.inf)
        parts = vote.arcs[:, convention], vote.spans, vote.tags.argmax(-1), relations.argmax(-1)
        return zip(*(part.cpu().numpy() for part in parts), strict=True)

    @cached_property
    def encoder(self) -> TextEncoder:
        return self.committee.encoder(self.adaptation.encoder or "", self.committee.probe.device)


def centred(encodings: Sequence[Array], centre: Array) -> Array:
    return np.concatenate(
        [own.reshape(-1, len(centre)) - centre.astype(np.float16) for own in encodings]
    )


def _normalised(arcs: Array) -> Array:
    return log_softmax(arcs, -1).clip(_LEAST_LOG).astype(np.float16)


def _of_words(words: Array, arcs: Array, spans: Array, tags: Array, relations: Array) -> Cues:
    """Restrict scores over tokens to the words, as the grammar sees no punctuation."""
    marks, pairs = np.setdiff1d(np.arange(len(tags)), words), np.ix_(words, words)
    return Cues(
        _normalised(arcs[pairs]),
        spans[pairs].astype(np.float16),
        tags[words].astype(np.uint8),
        relations[pairs].astype(np.uint8),
        arcs[np.ix_(marks, words)].astype(np.float16),
        np.searchsorted(words, marks).astype(np.uint8),
    )
