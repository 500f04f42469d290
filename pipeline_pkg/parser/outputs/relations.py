"""Each token's universal relation, given its head."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from pipeline_pkg.doc import RELATIONS, Sentence
from pipeline_pkg.doc.universal import CONVENTIONS, universal
from pipeline_pkg.parser.biaffine import PAIR_SIZE
from pipeline_pkg.parser.parts import UNKNOWN, Output, States, surprise
from pipeline_pkg.parser.statistics.text import Array


class Relations(Output):
    has_conventions = True

    def __init__(self, size: int, pair_widths: Mapping[str, int], labels: Sequence[str]) -> None:
        super().__init__(size, pair_widths, labels)
        self.ends = nn.Linear(size, 2 * PAIR_SIZE)
        self.labels = nn.Linear(PAIR_SIZE, len(RELATIONS))
        self.sides = nn.Embedding(3 * len(CONVENTIONS), PAIR_SIZE)

    def forward(self, states: States, convention: int, heads: Tensor) -> Tensor:
        """Return log probabilities [batch, token, k, relation], for `heads` [batch, token, k]."""
        dependent, head = self.ends(states.tokens).chunk(2, -1)
        batch, token = (torch.arange(n, device=heads.device) for n in heads.shape[:2])
        side = self.sides((heads - token[:, None]).sign() + 1 + 3 * convention)
        hidden = dependent[:, :, None] + head[batch[:, None, None], heads] + side
        return self.labels(gelu(hidden)).log_softmax(-1)

    def target(self, sentence: Sentence) -> Array:
        if not (scores := sentence.scores):
            names = (token.deprel for token in sentence.tokens)
            return np.array([RELATIONS.index(universal(n)) if n else UNKNOWN for n in names])
        relations = np.full(len(sentence.tokens), RELATIONS.index("punct"))
        words, heads = np.arange(len(scores.arcs)), scores.arcs.argmax(-1)
        best = np.where(heads == words, RELATIONS.index("root"), scores.relations[words, heads])
        relations[sentence.positions] = best
        return relations

    def loss(self, states: States, convention: int, target: Tensor, heads: Tensor) -> Tensor:
        return surprise(self(states, convention, heads[..., None])[:, :, 0], target)
