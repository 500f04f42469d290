"""A residual block, and the encoder of a latent z."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor, nn

_DRAWS = 8


class Shortcuts(NamedTuple):
    """What a training step may leave out. Parsing and scoring take none."""

    without_latent: bool = False
    sampled_words: int | None = None


EXACT = Shortcuts()


def leaning(nonterminals: int, symbols: int, lean: float) -> Tensor:
    """Return logits for [left child, right child] that favour branching right, or below 0 left."""
    is_word = (torch.arange(symbols) >= nonterminals).float()
    return lean / 2 * (is_word[:, None] - is_word)


class Residual(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(size, size), nn.Linear(size, size)

    def forward(self, inputs: Tensor) -> Tensor:
        return self._finish(inputs, self.first(inputs))

    def of_sums(self, rows: Tensor, columns: Tensor) -> Tensor:
        """Take each row plus each column, as [row, column, size], in fewer products."""
        first = self.first(rows)[:, None] + columns @ self.first.weight.T
        return self._finish(rows[:, None] + columns, first)

    def _finish(self, inputs: Tensor, first: Tensor) -> Tensor:
        return inputs + self.second(first.relu()).relu()


class Encoder(nn.Module):
    """The posterior over z: a max-pooled BiLSTM."""

    def __init__(self, size: int, hidden: int, latent: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(size, hidden, batch_first=True, bidirectional=True)
        self.moments = nn.Linear(2 * hidden, 2 * latent)
        # Outside training: how many standard deviations z is from its mean
        self.noise: Tensor | float = 0.0

    def forward(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """Return z, which is sampled in training, and the KL from the prior."""
        mean, log_variance = self.moments(self.lstm(vectors)[0].amax(1)).chunk(2, -1)
        kl = 0.5 * (mean.square() + log_variance.exp() - log_variance - 1).sum(-1)
        noise = torch.randn_like(mean) if self.training else self.noise
        return mean + (0.5 * log_variance).exp() * noise, kl

    def draws(self) -> Iterator[None]:
        """Set the noise to each of some fixed draws in turn, so that an estimate is repeatable."""
        size = self.moments.out_features // 2
        half = torch.randn(_DRAWS // 2, size, generator=torch.Generator().manual_seed(0))
        try:
            for noise in torch.cat([half, -half]).to(self.moments.weight):
                self.noise = noise
                yield
        finally:
            self.noise = 0.0
