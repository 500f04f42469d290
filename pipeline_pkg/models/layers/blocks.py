"""A residual block, and the encoder of a latent z."""

import torch
from torch import Tensor, nn


class Residual(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(size, size), nn.Linear(size, size)

    def forward(self, inputs: Tensor) -> Tensor:
        return inputs + self.second(self.first(inputs).relu()).relu()


class Encoder(nn.Module):
    """The posterior over z: a max-pooled BiLSTM."""

    def __init__(self, size: int, hidden: int, latent: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(size, hidden, batch_first=True, bidirectional=True)
        self.moments = nn.Linear(2 * hidden, 2 * latent)

    def forward(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """Return z, sampled in training and the mean otherwise, and the KL from the prior."""
        mean, log_variance = self.moments(self.lstm(vectors)[0].amax(1)).chunk(2, -1)
        kl = 0.5 * (mean.square() + log_variance.exp() - log_variance - 1).sum(-1)
        if self.training:
            return mean + (0.5 * log_variance).exp() * torch.randn_like(mean), kl
        return mean, kl
