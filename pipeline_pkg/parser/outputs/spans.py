"""Whether each span is a phrase."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.universal import universal
from pipeline_pkg.parser.biaffine import Biaffine
from pipeline_pkg.parser.parts import UNKNOWN, Output, States
from pipeline_pkg.parser.pretrain.trees import LOOSENESS, Node, phrases
from pipeline_pkg.parser.statistics.text import Array


class Spans(Output):
    def __init__(self, size: int, pair_widths: Mapping[str, int], labels: Sequence[str]) -> None:
        super().__init__(size, pair_widths, labels)
        self.scorer = Biaffine(size, pair_widths)

    def forward(self, states: States) -> Tensor:
        """Return log odds [batch, first, last]."""
        return self.scorer(states)

    def target(self, sentence: Sentence) -> Array:
        """Return probabilities. Only a whole tree implies phrases, and only if a person made it."""
        spans = np.full([len(sentence.tokens)] * 2, UNKNOWN, np.float16)
        tree = [
            Node("", t.upos, t.head, t.deprel if t.deprel in LOOSENESS else universal(t.deprel))
            for t in sentence.tokens
            if t.upos and t.deprel and t.head is not None
        ]
        if sentence.scores:
            words = sentence.positions
            spans[np.ix_(words, words)] = (
                torch.tensor(sentence.scores.spans).float().sigmoid().numpy()
            )
        elif len(tree) == len(spans) and not sentence.filled:
            spans[:] = 0
            for first, last in phrases(tree):
                spans[first, last] = 1
        return spans

    def loss(self, states: States, convention: int, target: Tensor, heads: Tensor) -> Tensor:
        losses = binary_cross_entropy_with_logits(self(states), target, reduction="none")
        return (losses * (target != UNKNOWN)).triu(1).sum(-1)
