"""The dependency model with valence (Klein and Manning 2004), over induced tags."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from pipeline_pkg.base.settings import Experiment
from pipeline_pkg.charts import dmv
from pipeline_pkg.charts.dmv import ValenceScores
from pipeline_pkg.charts.eisner import best_phrases
from pipeline_pkg.charts.posteriors import Posteriors
from pipeline_pkg.doc.sentence import Sentence
from pipeline_pkg.doc.tree import Constituent, Tree
from pipeline_pkg.doc.words import Vocabulary
from pipeline_pkg.grammar.base import Materials
from pipeline_pkg.grammar.generative import GenerativeParser
from pipeline_pkg.grammar.layers.tagger import Tagger

# Added to each count, so that unseen events stay possible. It is too small to make EM go downhill.
_FLOOR = 1e-8
# P(stop) and P(continue) at the start: before a side's first dependent, and after it
_FIRST_DECISIONS = [[0.3, 0.7], [0.7, 0.3]]


class DMV(GenerativeParser):
    """The dependency model with valence, over `model.preterminals` induced tags."""

    learns_by_em = True

    def __init__(self, experiment: Experiment, vocabulary: Vocabulary, seed: int) -> None:
        super().__init__(experiment, vocabulary, seed)
        tags = experiment.model.preterminals
        self.tagger = Tagger(self.word_count, tags)
        shapes = [(tags,), (tags, 2, tags), (tags, 2, 2, 2)]
        # Log P(root), P(dependent | head, side) and P(decision | head, side, has a dependent)
        self.tables = nn.ParameterList(torch.zeros(shape, dtype=torch.float64) for shape in shapes)
        self._tags: dict[tuple[Sequence[str], ...], Tensor] = {}

    def start_from(self, materials: Materials) -> None:
        batches = [self.ids(batch) for batch in materials.sample()]
        self.tagger.fit(batches, materials.vectors[: self.word_count], materials.centroids)
        self._maximise((tags, _harmonic(*tags.shape)) for tags in map(self.tagger, batches))

    def update(self, batches: Sequence[Sequence[Sentence]]) -> float:
        keys = [tuple(tuple(sentence.words) for sentence in batch) for batch in batches]
        if self._tags.keys() != set(keys):
            self._tags = {k: self.tagger(self.ids(b)) for k, b in zip(keys, batches, strict=True)}
        return self._maximise((self._tags[key], None) for key in keys)

    def log_probabilities(self, sentences: Sequence[Sentence]) -> Tensor:
        return dmv.total(self._scores(self.tagger(self.ids(sentences))))

    def marginals(self, sentences: Sequence[Sentence], priors: bool) -> Posteriors:
        scores = self._scores(self.tagger(self.ids(sentences)))
        root, arc, _ = (part.float() for part in dmv.parts(scores)[1])
        return Posteriors(root, torch.zeros_like(arc), arc)

    def best_derivations(self, sentences: Sequence[Sentence], priors: bool) -> list[Tree]:
        tags = self.tagger(self.ids(sentences))
        trees = (tree.heads or [] for tree in dmv.best_trees(self._scores(tags)))
        return [
            Tree(
                [
                    Constituent(first, last + 1, f"T{row[first]}" if first == last else "X")
                    for first, last, _ in best_phrases(heads, np.zeros((len(row), len(row))))
                ],
                heads,
            )
            for heads, row in zip(trees, tags.tolist(), strict=True)
        ]

    def _scores(self, tags: Tensor) -> ValenceScores:
        root, dependent, decision = self.tables
        sides = torch.ones(tags.shape[1], tags.shape[1], device=tags.device).triu(1).long()
        return ValenceScores(
            root[tags], dependent[tags[..., None], sides, tags[:, None]], decision[tags]
        )

    def _maximise(self, batches: Iterable[tuple[Tensor, ValenceScores | None]]) -> float:
        """Set the tables to their expected counts, under the model or under the scores given."""
        self.zero_grad()
        total = 0.0
        for tags, given in batches:
            scores = self._scores(tags)
            likelihood, counts = dmv.parts(given or scores)
            torch.autograd.backward(scores, [c.to(s) for c, s in zip(counts, scores, strict=True)])
            total += likelihood.sum().item()
        for table in self.tables:
            table.data = (table.grad + _FLOOR).log().log_softmax(-1)
        return total


def _harmonic(batch: int, n: int) -> ValenceScores:
    """Prefer short arcs and, from five words on, a root that is neither first nor last."""
    distance = (torch.arange(n)[:, None] - torch.arange(n)).abs()
    root = torch.zeros(batch, n)
    root[:, [0, -1]] = -20.0 * (n >= 5)
    decision = torch.tensor(_FIRST_DECISIONS).log().expand(batch, n, 2, 2, 2)
    return ValenceScores(root, -(distance + 2).log().expand(batch, n, n), decision)
