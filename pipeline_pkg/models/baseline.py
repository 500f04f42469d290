"""What a comparison system has to define, and what it then gets for nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import ClassVar

import torch
from torch import Tensor, nn

from pipeline_pkg.charts import decoders
from pipeline_pkg.charts.scores import Marginals
from pipeline_pkg.data.kinds import baseline_modules
from pipeline_pkg.data.parse import ROOT, Parse
from pipeline_pkg.data.settings import Experiment, Parsing, Predicts
from pipeline_pkg.data.words import Vocabulary
from pipeline_pkg.errors import InputError
from pipeline_pkg.grounding.sentence import Sentence
from pipeline_pkg.models.batches import TrainingBatches


@dataclass(frozen=True)
class Materials:
    """What a model may start from."""

    vectors: Tensor  # [word, model.dimensions]
    centroids: Tensor  # [model.preterminals, model.dimensions]
    counts: Tensor  # [word]
    batches: TrainingBatches
    images: dict[str, int]  # each image's row of `image_vectors`; empty without `model.images`
    image_vectors: Tensor


class Baseline(nn.Module):
    """Define `marginals`, `best_derivations` or both, and `loss` or `update` to learn.

    Those methods take sentences of one length. Weights under `matcher` serve training alone.
    """

    # True calls `update` once an epoch with all the batches, in place of gradient steps on `loss`.
    learns_by_em: ClassVar[bool] = False

    def __init__(self, experiment: Experiment, vocabulary: Vocabulary, seed: int) -> None:
        super().__init__()
        self.experiment, self.vocabulary, self.seed = experiment, vocabulary, seed
        self.word_count = min(len(vocabulary), experiment.model.vocabulary_size or len(vocabulary))
        self.register_buffer("anchor", torch.zeros(()), persistent=False)

    @property
    def network(self) -> nn.Module:
        return self

    @property
    def defaults(self) -> Parsing:
        return self.experiment.parsing

    @property
    def predicts(self) -> Predicts:
        return self.experiment.model.predicts

    def ids(self, sentences: Sequence[Sentence]) -> Tensor:
        rows = [self.vocabulary.encode(sentence.words) for sentence in sentences]
        ids = torch.tensor(rows, device=self.get_buffer("anchor").device)
        return ids * (ids < self.word_count)

    def start_from(self, materials: Materials) -> None:
        """Set the first weights."""

    def loss(self, sentences: Sequence[Sentence], progress: float) -> tuple[Tensor, Tensor]:
        """Return each sentence's loss, and the part of it that is a KL term."""
        raise InputError(
            f"{self.experiment.model.kind} learns nothing. Set model.grammar to false."
        )

    def update(self, batches: Sequence[Sequence[Sentence]]) -> float:
        """Do a round of EM, and return the summed log likelihood from before it."""
        raise NotImplementedError

    def log_likelihood(self, sentences: Sequence[Sentence]) -> float:
        """Return the log likelihood for each word, of sentences of any lengths."""
        raise NotImplementedError

    def marginals(self, sentences: Sequence[Sentence], priors: bool) -> Marginals:
        """A model without posteriors is sure of its best tree."""
        batch, n = len(sentences), len(sentences[0].words)
        root, span, arc = torch.zeros(batch, n), torch.zeros(batch, n, n), torch.zeros(batch, n, n)
        for index, found in enumerate(self.best_derivations(sentences, priors)):
            firsts, ends = zip(*(s for s in found.spans() if s[1] - s[0] > 1), strict=True)
            span[index, list(firsts), [end - 1 for end in ends]] = 1
            for word, head in enumerate(found.heads):
                (root[index] if head == ROOT else arc[index, head])[word] = 1
        return Marginals(root, span, arc)

    def best_derivations(self, sentences: Sequence[Sentence], priors: bool) -> list[Parse]:
        return decoders.joint(self.marginals(sentences, priors))


def make_baseline(experiment: Experiment, vocabulary: Vocabulary, seed: int) -> Baseline:
    """Only a module of this package can be named, so a model's folder can bring no code."""
    modules, kind = baseline_modules(), experiment.model.kind
    if kind not in modules:
        raise InputError(f"This release has no model of the kind {kind!r}. Upgrade groundgram.")
    return import_module(modules[kind]).Model(experiment, vocabulary, seed)
