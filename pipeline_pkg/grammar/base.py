"""What an induced grammar has to define, and what it then gets for nothing."""

import logging
import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

import torch
from torch import Tensor, nn

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.hardware import upload
from pipeline_pkg.base.room import Room
from pipeline_pkg.base.settings import MAX_WORDS, Decoder, Experiment, Predicts
from pipeline_pkg.base.user_code import digests_of
from pipeline_pkg.base.validation import validate
from pipeline_pkg.charts import decoders
from pipeline_pkg.charts.posteriors import Posteriors
from pipeline_pkg.doc import ROOT, UNLABELLED, Sentence, Tree, Vocabulary, fold, with_tree
from pipeline_pkg.doc.conforming import conformed
from pipeline_pkg.doc.trivial import from_spans
from pipeline_pkg.grammar.layers.blocks import Shortcuts
from pipeline_pkg.parser.base import Parser, by_length
from pipeline_pkg.store.lexicon import read_vocabulary
from pipeline_pkg.store.model import READER, WEIGHTS
from pipeline_pkg.store.weights import check_shapes, load_weights, save_weights

log = logging.getLogger(__name__)

# The artifacts that may travel with a model
_FILES = {
    name: f"{name}.parquet"
    for name in ("vocabulary", "language", "ratings", "dice", "statistics", "pauses", "outside")
}
_FILES[READER] = READER
Result = TypeVar("Result")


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


class ChartParser(nn.Module, Parser):
    """A parser that is induced from text, and sees only a sentence's words.

    Define `marginals`, `best_derivations` or both, and `loss` or `update` to learn. Those take
    sentences of one length, from 2 to MAX_WORDS. Weights under `matcher` are not stored.
    """

    # True calls `update` once an epoch with all the batches, in place of gradient steps on `loss`.
    learns_by_em: ClassVar[bool] = False
    limit = f"{MAX_WORDS} words"
    # The artifacts that travel with the model, by name, and its tokeniser's language
    files: Mapping[str, Path]
    language: str

    def __init__(self, experiment: Experiment, vocabulary: Vocabulary, seed: int) -> None:
        super().__init__()
        self.experiment, self.vocabulary, self.seed = experiment, vocabulary, seed
        self.word_count = min(len(vocabulary), experiment.model.vocabulary_size or len(vocabulary))
        self.register_buffer("anchor", torch.zeros(()), persistent=False)
        self._room = Room()
        self.code = digests_of([experiment.model.kind, *experiment.priors])

    @classmethod
    def new(
        cls, experiment: Experiment, files: Mapping[str, Path], language: str, seed: int
    ) -> Self:
        parser = cls(experiment, read_vocabulary(files["vocabulary"]), seed)
        parser.files, parser.language = files, language
        return parser

    @classmethod
    def load(cls, folder: Path, settings: dict[str, Any]) -> Self:
        experiment = validate(Experiment, settings["experiment"], error=ValueError)
        files = {name: folder / file for name, file in _FILES.items() if (folder / file).exists()}
        files["vocabulary"] = folder / _FILES["vocabulary"]
        parser_of = partial(cls, experiment, read_vocabulary(files["vocabulary"]), settings["seed"])
        if experiment.model.grammar:
            with torch.device("meta"):
                check_shapes(parser_of().network, folder / WEIGHTS)
        parser = cls.new(experiment, files, settings["language"], settings["seed"])
        if experiment.model.grammar:
            load_weights(parser.network, folder / WEIGHTS)
        for name, _ in parser.code.items() - settings.get("code", parser.code).items():
            log.warning("%s has changed since %s was trained with it.", name, folder)
        return parser

    def save(self, folder: Path) -> dict[str, Any]:
        """Write the files, and return the settings that `load` takes."""
        for name, path in self.files.items():
            copy = (
                partial(shutil.copytree, ignore=shutil.ignore_patterns(".*"))
                if path.is_dir()
                else shutil.copyfile
            )
            copy(path, folder / _FILES[name])
        if self.experiment.model.grammar:
            save_weights(self.network, folder / WEIGHTS)
        kind = self.experiment.model.kind
        settings = {"kind": kind, "seed": self.seed, "experiment": asdict(self.experiment)}
        return settings | ({"code": self.code} if self.code else {})

    @property
    def network(self) -> nn.Module:
        """The part whose weights are trained and stored."""
        return self

    @property
    def device(self) -> torch.device:
        return self.get_buffer("anchor").device

    def ids(self, sentences: Sequence[Sentence]) -> Tensor:
        return upload(self.ids_on_host(sentences), self.device)

    def ids_on_host(self, sentences: Sequence[Sentence]) -> Tensor:
        ids = torch.tensor([self.vocabulary.encode(sentence.words) for sentence in sentences])
        return ids * (ids < self.word_count)

    def chart_bytes(self, length: int) -> int:
        """Return about what one sentence takes on a GPU, or 0 if that is too little to count."""
        return 0

    def in_parts(
        self, work: Callable[[list[Sequence[Sentence]]], Result], batch: Sequence[Sentence]
    ) -> Result:
        """Call `work` on a batch's parts, each of which fits the device. It may be called again."""
        length = len(batch[0].words)
        return self._room.in_parts(work, batch, length, self.device, self.chart_bytes(length))

    def each(
        self, work: Callable[[Sequence[Sentence]], Iterable[Result]], sentences: Sequence[Sentence]
    ) -> list[Result]:
        """Return what `work` gives for each sentence, in batches that have one length and fit."""
        found: dict[int, Result] = {}
        for indices in by_length(sentences):
            batch = [sentences[index] for index in indices]
            results = self.in_parts(lambda parts: list(chain(*map(work, parts))), batch)
            found.update(zip(indices, results, strict=True))
        return [found[index] for index in range(len(sentences))]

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

    def marginals(self, sentences: Sequence[Sentence], priors: bool) -> Posteriors:
        """Return the posteriors. A model that has none is sure of its best tree."""
        batch, n = len(sentences), len(sentences[0].words)
        root, span, arc = torch.zeros(batch, n), torch.zeros(batch, n, n), torch.zeros(batch, n, n)
        for index, found in enumerate(self.best_derivations(sentences, priors)):
            firsts, ends = zip(*(s for s in found.spans() if s[1] - s[0] > 1), strict=True)
            span[index, list(firsts), [end - 1 for end in ends]] = 1
            for word, head in enumerate(found.heads):
                (root[index] if head == ROOT else arc[index, head])[word] = 1
        return Posteriors(root, span, arc)

    def best_derivations(self, sentences: Sequence[Sentence], priors: bool) -> list[Tree]:
        return decoders.joint(self.marginals(sentences, priors))

    def phrases(
        self, sentences: Sequence[Sentence], priors: bool | None = None
    ) -> dict[str, Counter[str]]:
        """Count what each symbol covers in the best derivations."""
        covered: dict[str, Counter[str]] = defaultdict(Counter)
        priors = self.experiment.parsing.priors if priors is None else priors
        ordered = [sentences[index] for index in chain(*by_length(sentences))]
        trees = self.each(lambda batch: self.best_derivations(batch, priors), ordered)
        for sentence, found in zip(ordered, trees, strict=True):
            for start, end, label, _ in found.constituents:
                if label != UNLABELLED:
                    covered[label][fold(" ".join(sentence.words[start:end]))] += 1
        return covered

    def annotate(
        self, sentences: Sequence[Sentence], decoder: Decoder, priors: bool
    ) -> list[Sentence]:
        found = map(with_tree, sentences, self.parse(sentences, decoder, priors))
        return [conformed(parse, is_strict=False) for parse in found]

    def parse(
        self,
        sentences: Sequence[Sentence],
        decoder: Decoder | None = None,
        priors: bool | None = None,
    ) -> list[Tree]:
        """Parse sentences of any lengths, in order. Unset options are the experiment's."""
        decoder = decoder or self.experiment.parsing.decoder
        priors = self.experiment.parsing.priors if priors is None else priors
        return self.each(lambda batch: self.decode(batch, decoder, priors), sentences)

    def posteriors(self, sentence: Sentence, priors: bool) -> Posteriors | None:
        return self.marginals([sentence], priors) if 2 <= len(sentence.words) <= MAX_WORDS else None

    @torch.no_grad()
    def decode(self, batch: Sequence[Sentence], decoder: Decoder, priors: bool) -> list[Tree]:
        length, predicts = len(batch[0].words), self.experiment.model.predicts
        if not 2 <= length <= MAX_WORDS:
            return [Tree.flat(length)] * len(batch)
        if decoder == "viterbi":
            return self.best_derivations(batch, priors)
        marginals = self.marginals(batch, priors)
        if predicts != "both":
            # The half that the model does not predict has to fit the half that it does.
            return [_only(predicts, tree) for tree in decoders.joint(marginals)]
        return (decoders.joint if decoder == "joint" else decoders.minimum_risk)(marginals)


def _only(predicts: Predicts, tree: Tree) -> Tree:
    """Drop the posteriors that the model has no opinion on."""
    if predicts == "dependencies":
        nodes = [node._replace(probability=None) for node in tree.constituents]
        return Tree(nodes, tree.heads, tree.head_probabilities)
    return from_spans(tree.constituents, len(tree.heads))
