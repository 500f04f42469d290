"""Batches of sentences of one length, so that nothing is padded."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from pipeline_pkg.base.settings import Training
from pipeline_pkg.doc.sentence import Sentence
from pipeline_pkg.store.corpus import Corpus, lengths_of, sentences_of

# Training shuffles within this many row groups, which bounds its memory.
WINDOW_GROUPS = 16
EM_SENTENCES = 2048


class TrainingBatches:
    """Every batch of a run, with its epoch. The length limit rises by one in each epoch."""

    def __init__(self, corpus: Corpus, settings: Training, seed: int) -> None:
        self._corpus, self._batch_size, self._seed = corpus, settings.batch_size, seed
        self.limits = list(map(settings.length_limit, range(settings.epochs)))
        self.lengths: Counter[int] = Counter()
        for group in corpus.groups:
            self.lengths.update(lengths_of(corpus.read([group])).tolist())
        available = sum(map(self.usable, self.limits))
        self.sentences = min(available, settings.max_sentences or available)

    def usable(self, limit: int) -> int:
        return sum(self.lengths[length] for length in range(2, limit + 1))

    def __iter__(self) -> Iterator[tuple[int, list[Sentence]]]:
        random, left = np.random.default_rng(self._seed), self.sentences
        for epoch, limit in enumerate(self.limits, 1):
            groups = random.permutation(self._corpus.groups).tolist()
            for start in range(0, len(groups), WINDOW_GROUPS):
                for batch in self._shuffle(groups[start : start + WINDOW_GROUPS], limit, random):
                    yield epoch, batch[:left]
                    left -= len(batch)
                    if left <= 0:
                        return

    def sample(self) -> list[list[Sentence]]:
        """Return the first epoch's sentences in a few large batches, for EM."""
        groups: dict[int, list[Sentence]] = defaultdict(list)
        for _, batch in takewhile(lambda item: item[0] == 1, self):
            groups[len(batch[0].words)] += batch
        return [
            group[start : start + EM_SENTENCES]
            for group in groups.values()
            for start in range(0, len(group), EM_SENTENCES)
        ]

    def _shuffle(
        self, groups: list[int], limit: int, random: np.random.Generator
    ) -> Iterator[list[Sentence]]:
        rows = self._corpus.read(groups)
        lengths, size = lengths_of(rows), self._batch_size
        batches = []
        for length in range(2, limit + 1):
            indices = random.permutation(np.flatnonzero(lengths == length))
            batches += [indices[start : start + size] for start in range(0, len(indices), size)]
        for index in random.permutation(len(batches)):
            yield sentences_of(rows.take(batches[index]))
