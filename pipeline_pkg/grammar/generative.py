"""A grammar that gives a sentence a probability."""

from abc import abstractmethod
from collections.abc import Sequence
from math import log

import torch
from torch import Tensor

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.settings import MAX_WORDS
from pipeline_pkg.doc import Sentence
from pipeline_pkg.grammar.base import ChartParser
from pipeline_pkg.grammar.layers.blocks import Encoder

PRIOR_DRAWS = 16


class GenerativeParser(ChartParser):
    """A chart parser whose checkpoints can be chosen by likelihood."""

    # Whether `log_probabilities` is of the words themselves, and not of their tags
    scores_words: bool = False

    @abstractmethod
    def log_probabilities(self, sentences: Sequence[Sentence]) -> Tensor:
        """Return each sentence's under the grammar alone, less the KL term of any latent z."""

    @torch.no_grad()
    def log_likelihood(self, sentences: Sequence[Sentence]) -> float:
        """Return the log probability for each word, of sentences of any lengths."""
        total = sum(self.each(lambda batch: self.log_probabilities(batch).tolist(), sentences))
        return total / sum(len(sentence.words) for sentence in sentences)

    @property
    def has_latent(self) -> bool:
        return self._latent_encoder() is not None

    def _latent_encoder(self) -> Encoder | None:
        return next((part for part in self.modules() if isinstance(part, Encoder)), None)

    @torch.no_grad()
    def score(self, sentences: Sequence[Sentence]) -> list[float | None]:
        """Return each one's log probability or, with z, its ELBO. None is for one that has none."""
        encoder = self._latent_encoder()

        def scores(batch: Sequence[Sentence]) -> list[float | None]:
            if not (self.scores_words and 2 <= len(batch[0].words) <= MAX_WORDS):
                return [None] * len(batch)
            each = [self.log_probabilities(batch) for _ in (encoder.draws() if encoder else [0])]
            return [round(value, 4) for value in torch.stack(each).mean(0).tolist()]

        return self.each(scores, sentences)

    def prefix_probabilities(self, sentences: Sequence[Sentence], z: Tensor) -> list[Tensor]:
        """Return what `charts.prefixes` does, for sentences of any lengths and one z."""
        raise InputError(f"The kind {self.experiment.model.kind} has no prefix probabilities.")

    @torch.no_grad()
    def surprisal(self, sentences: Sequence[Sentence]) -> list[list[float] | None]:
        """Return each word's in bits, and then that of the end. None is as in `score`.

        z is drawn from its prior. Its posterior would have seen the words that are still to come.
        """
        chosen = [at for at, s in enumerate(sentences) if 2 <= len(s.words) <= MAX_WORDS]
        found: list[list[float] | None] = [None] * len(sentences)
        if not (chosen and self.scores_words):
            return found
        size, random = self.experiment.model.latent_dimensions, torch.Generator().manual_seed(0)
        half = torch.randn(PRIOR_DRAWS // 2, size, generator=random)
        draws = torch.cat([half, -half]) if self.has_latent else half[:1]
        given = [sentences[at] for at in chosen]
        each = [self.prefix_probabilities(given, z) for z in draws.to(self.device)]
        for at, *rows in zip(chosen, *each, strict=True):
            logs = torch.stack(rows).logsumexp(0) - log(len(rows))
            bits = -logs.diff(prepend=logs.new_zeros(1)).clamp(max=0) / log(2)
            found[at] = [round(abs(value), 4) for value in bits.tolist()]
        return found

    def unknown_words(self, sentence: Sentence) -> int:
        return sum(
            not 0 < word < self.word_count for word in self.vocabulary.encode(sentence.words)
        )
