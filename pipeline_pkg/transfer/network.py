"""The cue network: a BiLSTM that scores arcs, spans, tags and relations."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from pipeline_pkg.core.universal import RELATIONS, TAGS
from pipeline_pkg.transfer.statistics.features import ALIKE, WIDTH
from pipeline_pkg.transfer.statistics.feedback import FEEDBACK_WIDTH
from pipeline_pkg.transfer.statistics.ratings import RATINGS_WIDTH

CONVENTIONS = ("content", "function")
HIDDEN, LAYERS, PAIR_SIZE = 96, 2, 64
CAPTION_HIDDEN = 80
DROPOUT, ENCODING_DROPOUT = 0.12, 0.3
# Distances are exact up to 6, and then in steps of half an octave, up to this bucket.
_FARTHEST = 10


class Inputs(NamedTuple):
    """Each is [batch, token, ...], for sentences of one length."""

    values: Tensor
    vectors: Tensor
    spellings: Tensor
    feedback: Tensor
    ratings: Tensor
    encodings: Tensor  # of width 0 without an encoder

    def hiding_statistics(self, hidden: Tensor) -> "Inputs":
        """Leave only the encodings of the sentences that [batch] `hidden` marks."""
        return Inputs._make(
            [*(part * ~hidden[:, None, None] for part in self[:-1]), self.encodings]
        )


class Outputs(NamedTuple):
    arcs: (
        Tensor  # [batch, convention, dependent, head]: log probabilities; the diagonal is the root
    )
    spans: Tensor  # [batch, first, last]: log odds
    tags: Tensor  # [batch, token, tag]: log probabilities
    states: Tensor  # what `relations` reads


class CueNetwork(nn.Module):
    def __init__(self, encoding_width: int, for_captions: bool = False) -> None:
        """A width of 0 makes a network without the encoder. One for captions reads ratings too."""
        super().__init__()
        hidden = CAPTION_HIDDEN if for_captions else HIDDEN
        size = 2 * hidden
        self.from_ratings = nn.Linear(RATINGS_WIDTH, size, bias=False) if for_captions else None
        self.from_statistics = nn.Linear(WIDTH + FEEDBACK_WIDTH, size)
        self.from_encodings = (
            nn.Linear(encoding_width, size, bias=False) if encoding_width else None
        )
        self.skip = nn.Linear(size, size)
        self.narrow = nn.Sequential(nn.Linear(size, hidden), nn.LayerNorm(hidden))
        self.lstms = nn.ModuleList(
            nn.LSTM(size if layer else hidden, hidden, batch_first=True, bidirectional=True)
            for layer in range(LAYERS)
        )
        self.norms = nn.ModuleList(nn.LayerNorm(size) for _ in range(LAYERS))
        self.pairs = nn.ModuleList(_Pairs(size) for _ in [*CONVENTIONS, "spans"])
        self.tags, self.ends = nn.Linear(size, len(TAGS)), nn.Linear(size, 2 * PAIR_SIZE)
        self.sides = nn.Embedding(3 * len(CONVENTIONS), PAIR_SIZE)
        self.labels = nn.Linear(PAIR_SIZE, len(RELATIONS))

    def forward(self, inputs: Inputs) -> Outputs:
        read = self.from_statistics(self._drop(torch.cat([inputs.values, inputs.feedback], -1)))
        if self.from_ratings:
            read = read + self.from_ratings(inputs.ratings)
        if self.from_encodings:
            read = read + self.from_encodings(self._drop(inputs.encodings, ENCODING_DROPOUT))
        residual, states = self.skip(gelu(read)), self.narrow(gelu(read))
        for lstm, norm in zip(self.lstms, self.norms, strict=True):
            residual = states = norm(residual + self._drop(lstm(states)[0]))
        states = self._drop(states)
        # [batch, token, token, way of being alike]
        cosines = (inputs.vectors @ inputs.vectors.mT)[..., None]
        alike = torch.cat([cosines, inputs.spellings[:, :, None] == inputs.spellings[:, None]], -1)
        *arcs, spans = (pairs(states, alike) for pairs in self.pairs)
        tags = self.tags(states).log_softmax(-1)
        return Outputs(torch.stack(arcs, 1).log_softmax(-1), spans, tags, self.ends(states))

    def relations(self, states: Tensor, heads: Tensor, convention: int) -> Tensor:
        """Return log probabilities [batch, token, k, relation], for `heads` [batch, token, k]."""
        dependent, head = states.chunk(2, -1)
        batch, token = (torch.arange(n, device=heads.device) for n in heads.shape[:2])
        side = self.sides((heads - token[:, None]).sign() + 1 + 3 * convention)
        hidden = dependent[:, :, None] + head[batch[:, None, None], heads] + side
        return self.labels(gelu(hidden)).log_softmax(-1)

    def _drop(self, values: Tensor, share: float = DROPOUT) -> Tensor:
        """Drop the same units throughout a sentence."""
        return nn.functional.dropout1d(values.mT, share).mT if self.training else values


class _Pairs(nn.Module):
    """Biaffine scores for each side, with terms for distance and for likeness."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.ends, self.diagonal = nn.Linear(size, 2 * PAIR_SIZE), nn.Linear(size, 1)
        self.bilinear = nn.Linear(PAIR_SIZE, 2 * PAIR_SIZE)
        self.distances = nn.ModuleList(nn.Linear(PAIR_SIZE, 2 * _FARTHEST + 1) for _ in range(2))
        self.likeness = nn.Linear(PAIR_SIZE, 1 + len(ALIKE))

    def forward(self, states: Tensor, alike: Tensor) -> Tensor:
        row, column = gelu(self.ends(states)).chunk(2, -1)
        places = torch.arange(states.shape[1], device=states.device)
        gap = places - places[:, None]
        far = (gap.abs().clamp(min=1).log2() * 2 + 1.5).long().clamp(max=_FARTHEST)
        bucket = gap.sign() * torch.where(gap.abs() < 7, gap.abs(), far) + _FARTHEST
        bucket = bucket.expand(len(states), -1, -1)
        before, after = (half @ column.mT for half in self.bilinear(row).chunk(2, -1))
        scores = (
            torch.where(gap < 0, before, after) / PAIR_SIZE**0.5
            + self.distances[0](row).gather(2, bucket)
            + self.distances[1](column).gather(2, bucket).mT
            + (alike * self.likeness(row)[:, :, None]).sum(-1)
        )
        return torch.where(gap == 0, self.diagonal(states), scores)
