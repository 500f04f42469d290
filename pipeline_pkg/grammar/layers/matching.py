"""The image-matching loss of Shi et al. (2019), with negatives from the batch."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from pipeline_pkg.base.hardware import upload
from pipeline_pkg.doc.sentence import Sentence
from pipeline_pkg.grammar.base import Materials

MARGIN = 0.2


class Matcher(nn.Module):
    def __init__(self, materials: Materials, size: int, normalise: bool = True) -> None:
        super().__init__()
        # A plain attribute, so that the vectors stay out of checkpoints and off the GPU
        self._rows, self._vectors = materials.images, materials.image_vectors
        self._normalise = normalise
        self.projection = nn.Linear(materials.image_vectors.shape[1], size)

    def forward(self, sentences: Sequence[Sentence], spans: Tensor) -> tuple[Tensor, Tensor]:
        """Return how abstract and how concrete each of [batch, span, size] unit vectors is."""
        rows = torch.tensor([self._rows[sentence.image_id] for sentence in sentences])
        images = self.projection(upload(self._vectors[rows], spans.device))
        images = nn.functional.normalize(images) if self._normalise else images
        # [span, caption, image]
        scores = spans.transpose(0, 1) @ images.T
        matched = scores.diagonal(0, 1, 2)[..., None]
        # Another caption of the same image is no negative.
        others = upload(rows[:, None] != rows, spans.device).to(scores)
        others = others / others.sum(1, keepdim=True).clamp(min=1)
        gaps = MARGIN + torch.stack([scores, scores.mT]) - matched
        abstract, concrete = ((gap.relu() * others).sum((0, 3)).T for gap in (gaps, -gaps))
        return abstract, concrete
