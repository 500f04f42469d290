"""The parser of `transfer` and `light`: networks that are adapted to one text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.files import atomic
from pipeline_pkg.base.settings import MAX_TOKENS, Decoder
from pipeline_pkg.charts.posteriors import Posteriors
from pipeline_pkg.doc import RELATIONS, Scores, Sentence
from pipeline_pkg.doc.sentence import LabelScores
from pipeline_pkg.doc.universal import CONVENTIONS
from pipeline_pkg.parser.base import Parser, by_length
from pipeline_pkg.parser.branching import leaning
from pipeline_pkg.parser.calibration import after_examples, at_familiarity, calibrated, kind_of
from pipeline_pkg.parser.dataset import Dataset
from pipeline_pkg.parser.decoding import decode, labelled, posteriors_of
from pipeline_pkg.parser.encoder import TextEncoder
from pipeline_pkg.parser.ensemble import CAPTIONS, Ensemble, Vote, vote
from pipeline_pkg.parser.interlinear.aligner import Aligner, is_interlinear
from pipeline_pkg.parser.parts import Tagger
from pipeline_pkg.parser.roots import root_scores
from pipeline_pkg.parser.statistics.tables import Tables, read_tables, write_tables
from pipeline_pkg.parser.statistics.text import Array
from pipeline_pkg.parser.weighing import view_weights
from pipeline_pkg.store.model import damaged
from pipeline_pkg.store.networks import Adaptation, read_adaptation, write_adaptation

_TABLES, _CENTRE, _ALIGNER = "statistics.parquet", "centre.safetensors", "aligner"
_LEAST_LOG = -30
# A word's less likely heads are next to never chosen, and share the relation of its likeliest.
_LABELLED_HEADS = 4


@dataclass(eq=False)
class TransferParser(Parser):
    """An ensemble of biaffine parsers, with the statistics of the text that it was adapted to."""

    ensemble: Ensemble
    tables: Tables
    centre: Array  # the text's mean encoding
    adaptation: Adaptation
    aligner: Aligner = field(default_factory=Aligner)
    encoder_copy: str | None = None  # a folder, to read in place of the encoder that is named
    threads: int = 1
    keeps_scores: bool = False  # on its parses
    limit: str = f"{MAX_TOKENS} tokens"

    @classmethod
    def load(cls, folder: Path, device: torch.device | str = "cpu") -> Self:
        try:
            centre = load_file(folder / _CENTRE)["centre"].copy()
        except (OSError, SafetensorError, KeyError) as error:
            raise damaged(folder / _CENTRE) from error
        tables = read_tables(folder / _TABLES)
        ensemble, aligner = Ensemble.load(folder).to(device), Aligner.load(folder / _ALIGNER)
        return cls(ensemble, tables, centre, read_adaptation(folder), aligner)

    def save(self, folder: Path) -> None:
        with atomic(folder) as partial:
            partial.mkdir()
            self.ensemble.save(partial)
            write_tables(partial / _TABLES, self.tables)
            write_adaptation(partial, self.adaptation)
            if self.aligner.centres or self.aligner.dictionary:
                self.aligner.save(partial / _ALIGNER)
            (partial / _CENTRE).write_bytes(save({"centre": self.centre}))

    @property
    def convention(self) -> int:
        return CONVENTIONS.index(self.adaptation.heads)

    @property
    def reads_translations(self) -> bool:
        return bool(self.adaptation.encoder and self.ensemble.translator)

    def drop_encoder(self) -> None:
        """Vote with the networks that read no encoder, if they know all that the others do."""
        weights = view_weights(None, CAPTIONS in self.adaptation.weights)
        if self.adaptation.corrected:
            weights = {view: w for view, w in weights.items() if self.adaptation.weights.get(view)}
        if not weights:
            raise InputError(
                "This model's corrections are in the networks that read the encoder, so it would "
                "lose them. Leave out --encoder none, or give that to the run, or use light."
            )
        shares = {view: weight / sum(weights.values()) for view, weight in weights.items()}
        lines = at_familiarity(self.ensemble.description.calibration, None)
        self.adaptation = replace(
            self.adaptation, encoder=None, weights=shares, roots=0, calibration=lines
        )

    def annotate(
        self, sentences: Sequence[Sentence], decoder: Decoder, priors: bool
    ) -> list[Sentence]:
        found, may_cross = self.score(sentences), self.adaptation.corrected and decoder == "mbr"
        for indices in by_length(found):
            trees = decode([found[index] for index in indices], decoder, may_cross)
            for index, tree in zip(indices, trees, strict=True):
                parse = labelled(
                    found[index], tree, self.adaptation.is_strict, decoder == "mbr", may_cross
                )
                scores = found[index].scores if self.keeps_scores else None
                found[index] = self.calibrated(parse)._replace(evidence=None, scores=scores)
        return found

    def calibrated(self, parse: Sentence) -> Sentence:
        line = self.adaptation.calibration.get(kind_of(parse.evidence))
        return calibrated(
            parse, after_examples(line) if line and self.adaptation.corrected else line
        )

    def posteriors(self, sentence: Sentence, priors: bool) -> Posteriors | None:
        batch = self.score([sentence])
        return posteriors_of(batch) if batch[0].scores and len(sentence.words) > 1 else None

    def score(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Give scores to the sentences that lack them, unless they have no word or are too long."""
        found = list(sentences)
        chosen = [
            i
            for i, s in enumerate(found)
            if not s.scores and s.words and len(s.tokens) <= MAX_TOKENS
        ]
        voters = self.ensemble.voters(self.adaptation.weights)
        outputs = voters[0].network.outputs.items()
        taggers = {
            name: part for name, part in outputs if isinstance(part, Tagger) and name != "tags"
        }

        def keep(batch: Array, scores: Vote) -> None:
            labels = {name: scores(name).argmax(-1).tolist() for name in taggers}
            sentences = [dataset.sentences[at] for at in batch]
            for row, (of_words, of_labels) in enumerate(self._read(sentences, scores)):
                index, sentence = chosen[batch[row]], sentences[row]
                columns = {
                    t.column: [t.labels[n] for n in labels[name][row]]
                    for name, t in taggers.items()
                }
                sentence = sentence.with_columns(**columns) if columns else sentence
                filled = [*sentence.filled, *columns]
                found[index] = sentence._replace(
                    scores=of_words, label_scores=of_labels, filled=filled, encoding=None
                )

        if chosen:
            dataset = self.dataset([found[index] for index in chosen])
            vote(voters, dataset, keep, self.threads)
        return found

    def dataset(self, sentences: Sequence[Sentence]) -> Dataset:
        """Return what the networks read. Sentences that lack vectors or evidence get them here."""
        lacking = [s.forms for s in sentences if self.adaptation.encoder and s.encoding is None]
        if lacking:
            vectors = iter(self._encoder.encode(lacking, self.threads))
            sentences = [
                s._replace(encoding=next(vectors)) if s.encoding is None else s for s in sentences
            ]
        found, new = list(sentences), [at for at, s in enumerate(sentences) if s.evidence is None]
        for at in new:
            found[at] = self.aligner.look_up(found[at])
        new = [at for at in new if self.reads_translations and is_interlinear(found[at])]
        if (given := [found[at] for at in new]) and (translator := self.ensemble.translator):
            encoded = self.aligner.encode(given, self._encoder, threads=self.threads)
            aligned = self.aligner.align(given, encoded, translator, self.tables, self.centre)
            for at, sentence in zip(new, aligned, strict=True):
                found[at] = sentence
        return Dataset(found, self.tables, self.centre)

    def _read(
        self, sentences: Sequence[Sentence], scores: Vote
    ) -> Iterator[tuple[Scores, LabelScores]]:
        """Yield each sentence's scores over its words, and those of its tokens' labels."""
        arcs = scores("heads", self.convention).log_softmax(-1)
        heads = arcs.topk(min(arcs.shape[1], _LABELLED_HEADS)).indices
        labels = scores("relations", self.convention, heads)
        labels[..., RELATIONS.index("root")] = -torch.inf
        best, tags = labels.argmax(-1), scores("tags")
        relations = best[..., :1].expand_as(arcs).scatter(-1, heads, best).byte()
        are_words = np.zeros(arcs.shape[:2], bool)
        for row, sentence in enumerate(sentences):
            are_words[row, sentence.positions] = True
        is_mark = ~torch.from_numpy(are_words).to(arcs.device)
        among_words = _normalised(arcs.masked_fill(is_mark[:, None], -torch.inf))
        parts = among_words, scores("spans").half(), tags.argmax(-1).byte(), relations, arcs.half()
        rows = (part.cpu().numpy() for part in (*parts, tags, heads, labels.half()))
        for sentence, is_word, *found in zip(sentences, are_words, *rows, strict=True):
            yield self._of_words(sentence, is_word, *found[:5]), LabelScores(*found[5:])

    def _of_words(self, sentence: Sentence, is_word: Array, *parts: Array) -> Scores:
        """Restrict scores to the words, and add what self-training found of branching and roots."""
        (words,), (marks,) = is_word.nonzero(), (~is_word).nonzero()
        heads, spans, tags, relations, arcs = parts
        heads, spans, relations = (
            p.take(words, 0).take(words, 1) for p in (heads, spans, relations)
        )
        if weight := self.adaptation.roots:
            roots = weight * np.diag(root_scores(self.tables, sentence.words, tags[words]))
            heads = _normalised(torch.from_numpy(heads + roots)).numpy()
        return Scores(
            heads,
            leaning(spans, odds) if (odds := self.adaptation.branching) else spans,
            tags[words],
            relations,
            arcs.take(marks, 0).take(words, 1),
            np.searchsorted(words, marks).astype(np.uint8),
        )

    @cached_property
    def _encoder(self) -> TextEncoder:
        name, probe = self.encoder_copy or str(self.adaptation.encoder), self.ensemble.probe
        encoder = TextEncoder(name, probe.device, self.adaptation.precision)
        return encoder.checked(probe, self.ensemble.description.encoder)


def _normalised(arcs: torch.Tensor) -> torch.Tensor:
    return arcs.log_softmax(-1).clamp_(min=_LEAST_LOG).half()
