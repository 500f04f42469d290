"""A grammar that gives a sentence a probability."""

from abc import abstractmethod
from collections.abc import Sequence

import torch
from torch import Tensor

from pipeline_pkg.base.settings import MAX_WORDS
from pipeline_pkg.doc import Sentence
from pipeline_pkg.grammar.base import ChartParser
from pipeline_pkg.grammar.layers.blocks import Encoder
from pipeline_pkg.parser.base import by_length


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
        batches = ([sentences[index] for index in indices] for indices in by_length(sentences))
        total = sum(self.log_probabilities(batch).sum().item() for batch in batches)
        return total / sum(len(sentence.words) for sentence in sentences)

    @property
    def has_latent(self) -> bool:
        return self._latent_encoder() is not None

    def _latent_encoder(self) -> Encoder | None:
        return next((part for part in self.modules() if isinstance(part, Encoder)), None)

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
        return sum(
            not 0 < word < self.word_count for word in self.vocabulary.encode(sentence.words)
        )
