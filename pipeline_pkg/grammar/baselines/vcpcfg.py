"""The visually grounded compound PCFG of Zhao and Titov (2020)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from pipeline_pkg.base.settings import Architecture
from pipeline_pkg.charts import pcfg
from pipeline_pkg.doc.sentence import Sentence
from pipeline_pkg.grammar.base import Materials
from pipeline_pkg.grammar.baselines import cpcfg
from pipeline_pkg.grammar.layers.matching import Matcher

MATCHING_WEIGHT = 0.01


class SpanMatcher(nn.Module):
    def __init__(self, materials: Materials, model: Architecture) -> None:
        super().__init__()
        size = model.encoder_dimensions
        # Its own, so that matching reaches the grammar only through the marginals
        self.words = nn.Embedding.from_pretrained(
            materials.vectors[: model.vocabulary_size].clone(), freeze=False
        )
        self.lstm = nn.LSTM(model.dimensions, size, batch_first=True, bidirectional=True)
        self.by_label = nn.Linear(2 * size, model.nonterminals * size)
        self.images = Matcher(materials, size)

    def forward(self, sentences: Sequence[Sentence], ids: Tensor, marginals: Tensor) -> Tensor:
        """Return the expected matching loss, over the shorter half of the spans."""
        (batch, n, _, labels), words = marginals.shape, self.words(ids)
        left, width, summaries, posteriors = max(n * (n - 1) // 4, 1), 1, [], []
        while left:
            count = min(left, n - width)
            # Each span is read alone: [batch * count, width + 1, size]
            spans = words.unfold(1, width + 1, 1)[:, :count].mT.flatten(0, 1)
            summaries.append(self.lstm(spans)[0].mean(1).unflatten(0, (batch, count)))
            posteriors.append(marginals.diagonal(width, 1, 2).mT[:, :count])
            left, width = left - count, width + 1
        posterior = torch.cat(posteriors, 1)
        vectors = normalize(
            self.by_label(torch.cat(summaries, 1)).unflatten(-1, (labels, -1)), dim=-1
        )
        mixed = normalize((posterior.softmax(-1)[..., None] * vectors).sum(2), dim=-1)
        return (posterior.sum(-1) * self.images(sentences, mixed)[0]).sum(1)


class VisualCompoundPCFG(cpcfg.CompoundPCFG):
    def start_from(self, materials: Materials) -> None:
        super().start_from(materials)
        self.matcher = SpanMatcher(materials, self.experiment.model)

    def loss(self, sentences: Sequence[Sentence], progress: float) -> tuple[Tensor, Tensor]:
        rules, kl = self.rules(sentences, self.shortcuts(progress))
        total, marginals = pcfg.span_marginals(rules, differentiable=True)
        matching = self.matcher(sentences, self.ids(sentences), marginals)
        # The authors cap the KL term at 20. Past a cap it has no gradient, and grows without end.
        return kl - total + MATCHING_WEIGHT * matching, kl
