"""Tags without supervision: an HMM that emits word vectors from Gaussians (He et al. 2018)."""

import logging
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from pipeline_pkg.charts import hmm

log = logging.getLogger(__name__)

ROUNDS = 15
# Keeps every transition possible, and the mean of an unused state defined
_FLOOR = 1e-3


class Tagger(nn.Module):
    def __init__(self, words: int, tags: int) -> None:
        super().__init__()
        self.transition = nn.Parameter(torch.zeros(tags, tags).log_softmax(-1))
        self.emission = nn.Parameter(torch.zeros(words, tags))

    def forward(self, ids: Tensor) -> Tensor:
        return hmm.best_states(self.transition, self.emission[ids])

    def fit(self, batches: Sequence[Tensor], vectors: Tensor, centroids: Tensor) -> None:
        """Run EM from word clusters. One diagonal variance is shared, and fixed at the data's."""
        counts = torch.cat([ids.flatten() for ids in batches]).bincount(minlength=len(vectors))
        spread = vectors.T.cov(fweights=counts, correction=0).diagonal().sqrt().clamp(min=1e-3)
        vectors, means = vectors / spread, centroids / spread
        # He et al. start the means at random, so that seeds differ.
        means = means + torch.randn_like(means) * means.std()
        for _ in range(ROUNDS):
            self.emission.data = -0.5 * torch.cdist(vectors, means).square()
            self.zero_grad()
            total = 0.0
            for ids in batches:
                emission = nn.functional.embedding(ids, self.emission)
                likelihood = hmm.forward(self.transition, emission).sum()
                likelihood.backward()
                total += likelihood.item()
            moves, uses = (torch.as_tensor(p.grad) for p in (self.transition, self.emission))
            self.transition.data = (moves + _FLOOR).log().log_softmax(-1)
            means = (uses.T @ vectors + _FLOOR * means) / (uses.sum(0)[:, None] + _FLOOR)
            log.info("Tagger: log likelihood %.4f a word, less a constant", total / counts.sum())
        self.zero_grad()
