"""What every parser has, whether it is a network, a grammar or an ensemble."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence

from pipeline_pkg.base.settings import Decoder
from pipeline_pkg.charts.posteriors import Posteriors
from pipeline_pkg.doc import Sentence

# Limits on a batch that is only parsed: its sentences, and its chart cells.
PARSE_SENTENCES, PARSE_CELLS = 128, 2**19


class Parser(ABC):
    """Anything that gives sentences their trees."""

    limit: str  # how long a sentence may be before it gets a flat tree

    @abstractmethod
    def annotate(
        self, sentences: Sequence[Sentence], decoder: Decoder, priors: bool
    ) -> list[Sentence]:
        """Replace the columns that it predicts, in sentences of any lengths."""

    @abstractmethod
    def posteriors(self, sentence: Sentence, priors: bool) -> Posteriors | None:
        """Return the marginals as a batch of one, or None for a flat tree."""


def by_length(sentences: Sequence[Sentence]) -> Iterator[list[int]]:
    """Group the sentences' indices into batches for a chart."""
    groups = defaultdict(list)
    for index, sentence in enumerate(sentences):
        groups[len(sentence.words), sentence.scores is None].append(index)
    for (length, _), indices in groups.items():
        size = max(1, min(PARSE_SENTENCES, PARSE_CELLS // max(length, 1) ** 3))
        for start in range(0, len(indices), size):
            yield indices[start : start + size]
