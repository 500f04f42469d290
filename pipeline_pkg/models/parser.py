"""What a parser has to define, and what it then gets for nothing."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import torch
from torch import Tensor, nn

from pipeline_pkg.artifacts.lexicon import read_vocabulary
from pipeline_pkg.artifacts.model import WEIGHTS
from pipeline_pkg.artifacts.weights import check_shapes, load_weights, save_weights
from pipeline_pkg.charts import decoders
from pipeline_pkg.charts.posteriors import Posteriors
from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.hardware import upload
from pipeline_pkg.core.parse import ROOT, UNLABELLED, Parse
from pipeline_pkg.core.sentence import Sentence
from pipeline_pkg.core.settings import MAX_TOKENS, MAX_WORDS, Decoder, Experiment, Predicts
from pipeline_pkg.core.trivial import from_spans
from pipeline_pkg.core.words import Vocabulary, fold
from pipeline_pkg.models.layers.blocks import Encoder, Shortcuts
from pipeline_pkg.priors.catalogue import TERMS, tables_for
from pipeline_pkg.transfer.labels import labelled

if TYPE_CHECKING:
    from pipeline_pkg.transfer.reader import Reader

# Limits on a batch that is only parsed: its sentences, and its chart cells.
PARSE_SENTENCES, PARSE_CELLS = 128, 2**19
_FILES = ("vocabulary", "language", "ratings", "dice")
_LEARNT = {name for name, term in TERMS.items() if term.is_learnt}
_HIDDEN = shutil.ignore_patterns(".*")


@dataclass(frozen=True)
class Materials:
    """What a parser may learn from, besides its batches."""

    vectors: Tensor  # [word, model.dimensions]
    centroids: Tensor  # [model.preterminals, model.dimensions]
    counts: Tensor  # [word]
    sample: Callable[[], list[list[Sentence]]]  # the first epoch, in large batches
    images: dict[str, int]  # each image's row of `image_vectors`; empty without `model.images`
    image_vectors: Tensor
    teacher: Callable[[Sequence[Sentence]], Posteriors] | None
    lean: float = 0.0  # how far a grammar's first rules favour branching right, or below 0 left


class Parser(nn.Module):
    """Define `marginals`, `best_derivations` or both, and `loss` or `update` to learn.

    Those take sentences of one length, from 2 to MAX_WORDS. Weights under `matcher` are not stored.
    """

    # True calls `update` once an epoch with all the batches, in place of gradient steps on `loss`.
    learns_by_em: ClassVar[bool] = False
    # Whether `log_probabilities` is of the words themselves
    scores_words: bool = False
    # The artifacts that travel with the model, by name, and its tokeniser's language
    files: Mapping[str, Path]
    language: str
    # Whether its learnt cues have been corrected since its grammar learnt from them
    is_corrected: bool = False

    def __init__(self, experiment: Experiment, vocabulary: Vocabulary, seed: int) -> None:
        super().__init__()
        self.experiment, self.vocabulary, self.seed = experiment, vocabulary, seed
        self.word_count = min(len(vocabulary), experiment.model.vocabulary_size or len(vocabulary))
        self.has_cues = "reader" in self.kept_files(experiment)
        self.register_buffer("anchor", torch.zeros(()), persistent=False)

    @staticmethod
    def kept_files(experiment: Experiment) -> list[str]:
        """Name the artifacts that it keeps, besides those that every model has."""
        return tables_for(experiment.priors)

    @classmethod
    def new(
        cls, experiment: Experiment, files: Mapping[str, Path], language: str, seed: int
    ) -> Self:
        parser = cls(experiment, read_vocabulary(files["vocabulary"]), seed)
        parser.files, parser.language = files, language
        return parser

    @classmethod
    def load(cls, folder: Path, settings: dict[str, Any]) -> Self:
        experiment = Experiment.from_dict(settings["experiment"])
        names = [*_FILES, *cls.kept_files(experiment)]
        files = {name: _place(folder, name) for name in names}
        build = partial(cls.new, experiment, files, settings["language"], settings["seed"])
        if experiment.model.grammar:
            with torch.device("meta"):
                check_shapes(build().network, folder / WEIGHTS)
        parser = build()
        if experiment.model.grammar:
            load_weights(parser.network, folder / WEIGHTS)
        return parser

    def save(self, folder: Path) -> dict[str, Any]:
        """Write the files, and return the settings that `load` takes."""
        for name, path in self.files.items():
            copy = partial(shutil.copytree, ignore=_HIDDEN) if path.is_dir() else shutil.copyfile
            copy(path, _place(folder, name))
        if self.experiment.model.grammar:
            save_weights(self.network, folder / WEIGHTS)
        kind = self.experiment.model.kind
        return {"kind": kind, "seed": self.seed, "experiment": asdict(self.experiment)}

    @property
    def network(self) -> nn.Module:
        """The part whose weights are trained and stored."""
        return self

    @property
    def device(self) -> torch.device:
        return self.get_buffer("anchor").device

    @cached_property
    def reader(self) -> "Reader | None":
        """The learnt cues, if a prior reads them."""
        if not self.has_cues:
            return None
        from pipeline_pkg.transfer.reader import Reader

        reader = Reader.load(self.files["reader"])
        reader.committee.to(self.device)
        return reader

    @property
    def limit(self) -> str:
        """Say how long a sentence may be before it gets a flat parse."""
        return f"{MAX_TOKENS} tokens" if self.has_cues else f"{MAX_WORDS} words"

    def with_cues(self, sentences: Sequence[Sentence]) -> Sequence[Sentence]:
        """Give the learnt cues to sentences that lack them, unless they are too long."""
        lacking = [s for s in sentences if self.has_cues and not s.cues and s.is_readable()]
        if not lacking or not self.reader:
            return sentences
        found = dict(zip(map(id, lacking), self.reader.read(lacking), strict=True))
        return [s._replace(cues=found.get(id(s), s.cues)) for s in sentences]

    def ids(self, sentences: Sequence[Sentence]) -> Tensor:
        return upload(self.ids_on_host(sentences), self.device)

    def ids_on_host(self, sentences: Sequence[Sentence]) -> Tensor:
        ids = torch.tensor([self.vocabulary.encode(sentence.words) for sentence in sentences])
        return ids * (ids < self.word_count)

    def shortcuts(self, progress: float) -> Shortcuts:
        training = self.experiment.training
        return Shortcuts(progress < training.latent_from, training.sampled_words)

    def start_from(self, materials: Materials) -> None:
        """Set the first weights."""

    def loss(self, sentences: Sequence[Sentence], progress: float) -> tuple[Tensor, Tensor]:
        """Return each sentence's loss, and the part of it that is a KL term."""
        kind = self.experiment.model.kind
        raise InputError(f"{kind} learns nothing. Set model.grammar to false.")

    def update(self, batches: Sequence[Sequence[Sentence]]) -> float:
        """Do a round of EM, and return the summed log likelihood from before it."""
        raise NotImplementedError

    def finish(self, sample: Callable[[], Sequence[Sentence]]) -> None:
        """Take note of a fair sample of the corpus, once the weights are final."""

    def log_probabilities(self, sentences: Sequence[Sentence]) -> Tensor:
        """Return each sentence's under the grammar alone, less the KL term of any latent z."""
        kind = self.experiment.model.kind
        raise InputError(f"{kind} has no likelihood to choose by. Set training.select to last.")

    def marginals(self, sentences: Sequence[Sentence], priors: bool) -> Posteriors:
        """A model without posteriors is sure of its best tree."""
        batch, n = len(sentences), len(sentences[0].words)
        root, span, arc = torch.zeros(batch, n), torch.zeros(batch, n, n), torch.zeros(batch, n, n)
        for index, found in enumerate(self.best_derivations(sentences, priors)):
            firsts, ends = zip(*(s for s in found.spans() if s[1] - s[0] > 1), strict=True)
            span[index, list(firsts), [end - 1 for end in ends]] = 1
            for word, head in enumerate(found.heads):
                (root[index] if head == ROOT else arc[index, head])[word] = 1
        return Posteriors(root, span, arc)

    def best_derivations(self, sentences: Sequence[Sentence], priors: bool) -> list[Parse]:
        return decoders.joint(self.marginals(sentences, priors))

    @torch.no_grad()
    def log_likelihood(self, sentences: Sequence[Sentence]) -> float:
        """Return the log probability for each word, of sentences of any lengths."""
        batches = ([sentences[index] for index in indices] for indices in by_length(sentences))
        total = sum(self.log_probabilities(batch).sum().item() for batch in batches)
        return total / sum(len(sentence.words) for sentence in sentences)

    @property
    def has_latent(self) -> bool:
        return self._latent_encoder() is not None

    def _latent_encoder(self) -> Encoder | None:
        return next((own for own in self.modules() if isinstance(own, Encoder)), None)

    @torch.no_grad()
    def score(self, sentences: Sequence[Sentence]) -> list[float | None]:
        """Return each one's log probability or, with z, its ELBO. None is for one that has none."""
        found: list[float | None] = [None] * len(sentences)
        encoder = self._latent_encoder()
        for indices in by_length(sentences) if self.scores_words else ():
            batch = [sentences[index] for index in indices]
            if 2 <= len(batch[0].words) <= MAX_WORDS:
                each = [
                    self.log_probabilities(batch) for _ in (encoder.draws() if encoder else [0])
                ]
                for index, value in zip(indices, torch.stack(each).mean(0).tolist(), strict=True):
                    found[index] = round(value, 4)
        return found

    def unknown_words(self, sentence: Sentence) -> int:
        return sum(not 0 < own < self.word_count for own in self.vocabulary.encode(sentence.words))

    def phrases(
        self, sentences: Sequence[Sentence], priors: bool | None = None
    ) -> dict[str, Counter[str]]:
        """Count what each symbol covers in the best derivations."""
        covered: dict[str, Counter[str]] = defaultdict(Counter)
        priors = self.experiment.parsing.priors if priors is None else priors
        for batch in ([sentences[index] for index in own] for own in by_length(sentences)):
            for sentence, found in zip(batch, self.best_derivations(batch, priors), strict=True):
                for start, end, label, _ in found.constituents:
                    if label != UNLABELLED:
                        covered[label][fold(" ".join(sentence.words[start:end]))] += 1
        return covered

    def parse(
        self,
        sentences: Sequence[Sentence],
        decoder: Decoder | None = None,
        priors: bool | None = None,
    ) -> list[Parse]:
        """Parse sentences of any lengths, in order. Unset options are the experiment's."""
        decoder = decoder or self.experiment.parsing.decoder
        priors = self.experiment.parsing.priors if priors is None else priors
        parses: dict[int, Parse] = {}
        sentences = self.with_cues(sentences)
        for indices in by_length(sentences):
            batch = [sentences[index] for index in indices]
            found = self._decode(batch, decoder, priors)
            if decoder == "mbr" and self._may_cross(batch[0], priors):
                found = decoders.crossing(found, of_cues(batch))
            parses.update(zip(indices, found, strict=True))
        if self.has_cues:
            return [labelled(parses[index], own.cues) for index, own in enumerate(sentences)]
        return [parses[index] for index in range(len(sentences))]

    def posteriors(self, sentence: Sentence, priors: bool | None = None) -> Posteriors | None:
        """Return the marginals as a batch of one, or None for a flat parse."""
        batch = self.with_cues([sentence])
        if self._is_flat(batch[0]):
            return None
        if self.is_past_the_grammar(batch[0]):
            return of_cues(batch)
        return self._believed(batch, self.experiment.parsing.priors if priors is None else priors)

    def _believed(self, batch: Sequence[Sentence], priors: bool) -> Posteriors:
        """A grammar would draw corrected cues back to the errors that it learnt from them."""
        if self.is_corrected and self._has_only_cues(priors):
            return of_cues(batch)
        return self.marginals(batch, priors)

    def _has_only_cues(self, priors: bool) -> bool:
        return priors and self.experiment.priors.keys() == _LEARNT

    def _may_cross(self, sentence: Sentence, priors: bool) -> bool:
        """Only corrected cues gain by it: they have seen whether this language's arcs cross."""
        is_free = self.is_corrected and self.experiment.model.predicts == "both"
        return is_free and self._has_only_cues(priors) and not self._is_flat(sentence)

    def _is_flat(self, sentence: Sentence) -> bool:
        fits = bool(sentence.cues) if self.has_cues else len(sentence.words) <= MAX_WORDS
        return len(sentence.words) < 2 or not fits

    def is_past_the_grammar(self, sentence: Sentence) -> bool:
        """Say whether the learnt cues alone parse it."""
        return self.has_cues and len(sentence.words) > self.experiment.training.max_length

    @torch.no_grad()
    def _decode(self, batch: Sequence[Sentence], decoder: Decoder, priors: bool) -> list[Parse]:
        length, predicts = len(batch[0].words), self.experiment.model.predicts
        if self._is_flat(batch[0]):
            return [Parse.flat(length)] * len(batch)
        if self.is_past_the_grammar(batch[0]):
            return decoders.heads_first(of_cues(batch))
        if decoder == "viterbi":
            return self.best_derivations(batch, priors)
        marginals = self._believed(batch, priors)
        if predicts != "both":
            # The half that the model does not predict has to fit the half that it does.
            return [_only(predicts, tree) for tree in decoders.joint(marginals)]
        if decoder == "joint":
            return decoders.joint(marginals)
        if self._has_only_cues(priors):
            # A content head rules out some true phrases, as "is that" in "what is that".
            marginals = marginals._replace(span=of_cues(batch).span)
        return decoders.minimum_risk(marginals)


def by_length(sentences: Sequence[Sentence]) -> Iterator[list[int]]:
    """Group the sentences' indices into batches for parsing."""
    groups = defaultdict(list)
    for index, sentence in enumerate(sentences):
        groups[len(sentence.words), sentence.cues is None].append(index)
    for (length, _), indices in groups.items():
        size = max(1, min(PARSE_SENTENCES, PARSE_CELLS // max(length, 1) ** 3))
        for start in range(0, len(indices), size):
            yield indices[start : start + size]


def _place(folder: Path, name: str) -> Path:
    return folder / (name if name == "reader" else f"{name}.parquet")


def of_cues(sentences: Sequence[Sentence]) -> Posteriors:
    """Take the cues' own probabilities for posteriors."""
    arcs, spans = (
        torch.from_numpy(np.stack([getattr(s.cues, name) for s in sentences])).float()
        for name in ("arcs", "spans")
    )
    arcs, spans = arcs.exp(), spans.sigmoid().triu(1)
    spans[:, 0, -1] = 1
    return Posteriors(arcs.diagonal(0, 1, 2), spans, (arcs.triu(1) + arcs.tril(-1)).mT)


def _only(predicts: Predicts, tree: Parse) -> Parse:
    """Drop the posteriors that the model has no opinion on."""
    if predicts == "dependencies":
        nodes = [node._replace(probability=None) for node in tree.constituents]
        return Parse(nodes, tree.heads, tree.head_probabilities)
    return from_spans(tree.constituents, len(tree.heads))
