"""Each token's head, in either convention."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from pipeline_pkg.doc import Sentence, column_of
from pipeline_pkg.doc.universal import CONVENTIONS
from pipeline_pkg.parser.biaffine import Biaffine
from pipeline_pkg.parser.parts import Output, States
from pipeline_pkg.parser.statistics.text import Array

_NEVER = -1e4


class Heads(Output):
    weight, has_conventions = 1.0, True

    def __init__(self, size: int, pair_widths: Mapping[str, int], labels: Sequence[str]) -> None:
        super().__init__(size, pair_widths, labels)
        self.scorers = nn.ModuleList(Biaffine(size, pair_widths) for _ in CONVENTIONS)

    def forward(self, states: States, convention: int) -> Tensor:
        """Return log probabilities [batch, dependent, head], with the root on the diagonal."""
        scores = self.scorers[convention](states)
        return scores.masked_fill(states.is_padding[:, None], _NEVER).log_softmax(-1)

    def target(self, sentence: Sentence) -> Array:
        """Return probabilities. A word whose head is open has none."""
        arcs = np.zeros([len(sentence.tokens)] * 2, np.float16)
        if scores := sentence.scores:
            words = np.array(sentence.positions)
            marks = np.setdiff1d(np.arange(len(arcs)), words)
            arcs[np.ix_(words, words)] = np.exp(scores.arcs)
            arcs[np.ix_(marks, words)] = torch.tensor(scores.marks).float().softmax(-1).numpy()
        for word, token in enumerate(sentence.tokens):
            if token.head is not None:
                arcs[word, column_of(word, token.head)] = 1
        return arcs

    def loss(self, states: States, convention: int, target: Tensor, heads: Tensor) -> Tensor:
        return -(target.clamp(min=0) * self(states, convention)).sum(-1)
