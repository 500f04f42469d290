"""The L-PCFG as the released code of Su et al. (2021) has it, where that departs from their text.

Three of the five departures are here. The recipe `as_released` has the other two: concreteness at
the root alone, and checkpoints that are chosen by gold F1.
"""

from collections.abc import Sequence
from zlib import crc32

import torch
from torch import Tensor

from pipeline_pkg.charts.lexicalised.scores import Grammar, Potentials
from pipeline_pkg.charts.lexicalised.viterbi import viterbi
from pipeline_pkg.doc import Sentence, Tree
from pipeline_pkg.grammar.layers.blocks import EXACT, Shortcuts
from pipeline_pkg.grammar.lpcfg.parser import LexicalisedPCFG


class ReleasedPCFG(LexicalisedPCFG):
    def scores(
        self,
        sentences: Sequence[Sentence],
        progress: float | None,
        lesson: Sequence[Tensor] = (),
        shortcuts: Shortcuts = EXACT,
    ) -> tuple[Grammar, Potentials, Tensor]:
        """A label that is linked to the first word is dropped, and with it its spans."""
        kept = [s._replace(rewarded=[span for span in s.rewarded if span.start]) for s in sentences]
        return super().scores(kept, progress, lesson, shortcuts)

    def best_derivations(self, sentences: Sequence[Sentence], priors: bool) -> list[Tree]:
        """z is sampled, and a reward is lost where the head's phrase goes on to grow."""
        encoder = self._latent_encoder()
        try:
            if encoder:
                encoder.noise = torch.stack(list(map(self._noise, sentences))).to(self.device)
            return viterbi(*self.scores(sentences, 1.0 if priors else None)[:2], only_maximal=True)
        finally:
            if encoder:
                encoder.noise = 0.0

    def _noise(self, sentence: Sentence) -> Tensor:
        """A sentence always gets the same draw, so that a parse can be repeated."""
        random = torch.Generator().manual_seed(crc32(ascii(sentence.words).encode(), self.seed))
        return torch.randn(self.experiment.model.latent_dimensions, generator=random)
