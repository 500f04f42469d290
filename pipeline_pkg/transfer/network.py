"""The cue network: a BiLSTM that scores arcs, spans, tags and relations."""

from collections.abc import Sequence
from typing import Any, NamedTuple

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
# A student has an embedding for each row of these tables.
EMBEDDED, EMBEDDING_SIZE = ("word", "stem", "suffix3", "suffix2", "suffix1", "prefix2"), 32
DROPOUT, ENCODING_DROPOUT = 0.12, 0.3
# Distances are exact up to 6, and then in steps of half an octave, up to this bucket.
_FARTHEST = 10
_NEVER = -1e4
# An embedding is seldom updated, so it takes larger steps.
_SPELLING_GAIN, _SPELLING_DROPOUT = 10, 0.25


class Inputs(NamedTuple):
    """Each is [batch, token, ...], for sentences of one length."""

    values: Tensor
    vectors: Tensor
    spellings: Tensor
    feedback: Tensor
    ratings: Tensor
    rows: Tensor  # in each of the EMBEDDED tables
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
    def __init__(
        self, encoding_width: int, for_captions: bool = False, embedded: Sequence[int] = ()
    ) -> None:
        """A width of 0 makes a network without the encoder. One for captions reads ratings too.

        A student is given the sizes of the EMBEDDED tables.
        """
        super().__init__()
        hidden = CAPTION_HIDDEN if for_captions else HIDDEN
        size = 2 * hidden
        self.from_ratings = nn.Linear(RATINGS_WIDTH, size, bias=False) if for_captions else None
        self.from_statistics = nn.Linear(WIDTH + FEEDBACK_WIDTH, size)
        self.from_encodings = (
            nn.Linear(encoding_width, size, bias=False) if encoding_width else None
        )
        # Its own source of dropout, so that networks can be trained side by side
        self.generator: torch.Generator | None = None
        self.from_spelling = _Spelling(embedded, size) if embedded else None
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

    def forward(self, inputs: Inputs, lengths: Tensor | None = None) -> Outputs:
        """With `lengths`, the shorter sentences are padded at their ends."""
        read = self.from_statistics(self._drop(torch.cat([inputs.values, inputs.feedback], -1)))
        if self.from_ratings:
            read = read + self.from_ratings(inputs.ratings)
        if self.from_spelling:
            kept = self._kept(inputs.rows.shape, _SPELLING_DROPOUT) if self.training else None
            read = read + self.from_spelling(inputs.rows.long(), kept)
        if self.from_encodings:
            read = read + self.from_encodings(self._drop(inputs.encodings, ENCODING_DROPOUT))
        residual, states = self.skip(gelu(read)), self.narrow(gelu(read))
        for lstm, norm in zip(self.lstms, self.norms, strict=True):
            residual = states = norm(residual + self._drop(_both_ways(lstm, states, lengths)))
        states = self._drop(states)
        # [batch, token, token, way of being alike]
        cosines = (inputs.vectors @ inputs.vectors.mT)[..., None]
        alike = torch.cat([cosines, inputs.spellings[:, :, None] == inputs.spellings[:, None]], -1)
        *arcs, spans = (pairs(states, alike) for pairs in self.pairs)
        if lengths is not None:
            is_padding = torch.arange(states.shape[1], device=states.device) >= lengths[:, None]
            arcs = [own.masked_fill(is_padding[:, None], _NEVER) for own in arcs]
        tags = self.tags(states).log_softmax(-1)
        return Outputs(torch.stack(arcs, 1).log_softmax(-1), spans, tags, self.ends(states))

    def relations(self, states: Tensor, heads: Tensor, convention: int) -> Tensor:
        """Return log probabilities [batch, token, k, relation], for `heads` [batch, token, k]."""
        dependent, head = states.chunk(2, -1)
        batch, token = (torch.arange(n, device=heads.device) for n in heads.shape[:2])
        side = self.sides((heads - token[:, None]).sign() + 1 + 3 * convention)
        hidden = dependent[:, :, None] + head[batch[:, None, None], heads] + side
        return self.labels(gelu(hidden)).log_softmax(-1)

    @torch.no_grad()
    def halve_statistics(self) -> None:
        """Stand in for the mean of reading with them and without, as is done after dropout."""
        self.from_statistics.weight.div_(2)

    def _drop(self, values: Tensor, share: float = DROPOUT) -> Tensor:
        """Drop the same units throughout a sentence."""
        return (
            values * self._kept((len(values), 1, values.shape[2]), share)
            if self.training
            else values
        )

    def _kept(self, shape: Sequence[int], share: float) -> Tensor:
        draws = self.skip.weight.new_empty(shape).bernoulli_(1 - share, generator=self.generator)
        return draws / (1 - share)


class _Spelling(nn.Module):
    """Embeddings, which change nothing until they are trained."""

    def __init__(self, sizes: Sequence[int], width: int) -> None:
        super().__init__()
        self.tables = nn.ModuleList(
            nn.Embedding.from_pretrained(torch.zeros(size, EMBEDDING_SIZE), False) for size in sizes
        )
        self.mix = nn.Linear(len(sizes) * EMBEDDING_SIZE, width, bias=False)

    def forward(self, rows: Tensor, kept: Tensor | None) -> Tensor:
        parts = torch.stack([table(rows[..., i]) for i, table in enumerate(self.tables)], -2)
        parts = parts if kept is None else parts * kept[..., None]
        return self.mix(_SPELLING_GAIN * parts.flatten(-2))


def _both_ways(lstm: Any, states: Tensor, lengths: Tensor | None) -> Tensor:
    """Keep padding out of the backward direction. Packed sequences are far slower on a CPU."""
    if lengths is None:
        return lstm(states)[0]
    places = torch.arange(states.shape[1], device=states.device)
    mirrored = (lengths[:, None] - 1 - places)[..., None] % len(places)
    start = [states.new_zeros(1, len(states), lstm.hidden_size)] * 2
    forward, backward = (
        # One layer, with biases and no dropout, in one direction, and with the batch first
        torch.lstm(own, start, weights, True, 1, 0.0, lstm.training, False, True)[0]
        for own, weights in zip(
            [states, states.take_along_dim(mirrored, 1)], lstm.all_weights, strict=True
        )
    )
    return torch.cat([forward, backward.take_along_dim(mirrored, 1)], -1)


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
