"""Self-training without a gradient: pool the networks' vote by word, for them to read next."""

from collections.abc import Sequence

import numpy as np
import torch

from pipeline_pkg.doc import RELATIONS, TAGS
from pipeline_pkg.parser.dataset import Dataset, tokens_of
from pipeline_pkg.parser.ensemble import Vote, Voter, vote
from pipeline_pkg.parser.statistics.equivalents import with_equivalents
from pipeline_pkg.parser.statistics.feedback import POOLED_RELATIONS, SUMMARY_WIDTH, pool
from pipeline_pkg.parser.statistics.text import Array

_POOLED = [RELATIONS.index(name) for name in POOLED_RELATIONS]


def self_train(voters: Sequence[Voter], dataset: Dataset, threads: int = 1) -> None:
    """Do one round, which changes the dataset's tables."""
    tables = pool(dataset.tables, dataset.lookup.rows, _summaries(voters, dataset, threads))
    dataset.use(with_equivalents(tables, dataset.lookup.rows, _borrowed(dataset)))


def confidence(voters: Sequence[Voter], dataset: Dataset, threads: int = 1) -> float:
    """Return the mean probability of each token's likeliest tag."""
    return float(_summaries(voters, dataset, threads)[:, : len(TAGS)].max(1).mean())


def _summaries(voters: Sequence[Voter], dataset: Dataset, threads: int) -> Array:
    """Describe each token as `statistics.feedback` pools it."""
    found = np.zeros((dataset.lengths.sum(), SUMMARY_WIDTH), np.float32)

    def read(batch: Array, scores: Vote) -> None:
        arcs = scores("heads", 0).softmax(-1)
        relations = scores("relations", 0, arcs.argmax(-1, keepdim=True))[:, :, 0].softmax(-1)
        to_left, to_right = arcs.tril(-1), arcs.triu(1)
        shape = [
            to_left.sum(-1),
            *(arcs.tril(offset).triu(offset).sum(-1) for offset in (-1, 1, 0)),
            *(side.sum(1).clamp(max=3) / 3 for side in (to_right, to_left)),
        ]
        parts = [scores("tags").softmax(-1), relations[..., _POOLED], torch.stack(shape, -1)]
        found[tokens_of(dataset.lengths, batch)] = torch.cat(parts, -1).cpu().numpy()

    vote(voters, dataset, read, threads)
    return found


def _borrowed(dataset: Dataset) -> dict[str, Array]:
    """Describe each token as `statistics.equivalents` pools it."""
    by_link, by_gloss = np.zeros(
        (2, dataset.lengths.sum(), len(TAGS) + len(RELATIONS) + 1), np.float32
    )
    for sentence, links, end in zip(
        dataset.sentences, dataset.links, dataset.lengths.cumsum(), strict=True
    ):
        tokens, evidence = np.arange(end - len(sentence.tokens), end), sentence.evidence
        if evidence and evidence.translation and links is not None:
            by_link[tokens, :-1] = links @ evidence.translation.labels.astype(np.float32)
            by_link[tokens, -1] = 1
        if evidence and evidence.glossed:
            has_gloss = np.array(list(map(bool, evidence.glosses)))
            by_gloss[tokens[has_gloss], :-1] = evidence.glossed.labels[has_gloss]
            by_gloss[tokens, -1] = has_gloss
    return {"translation": by_link, "gloss": by_gloss}
