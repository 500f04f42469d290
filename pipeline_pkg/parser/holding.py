"""What makes a corrected tag hold elsewhere, however sure the networks were of another."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from pipeline_pkg.doc import TAGS, Sentence, fold
from pipeline_pkg.parser.dataset import HELD_TAGS, Dataset, tokens_of
from pipeline_pkg.parser.ensemble import Vote, Voter, vote
from pipeline_pkg.parser.statistics.tables import Table
from pipeline_pkg.parser.statistics.text import Array

# A word's tag gets the odds that it needs in this share of the word's places, and this much more.
_SHARE, _MARGIN = 0.75, 1.5


def hold_tags(
    examples: Sequence[Sentence], voters: Sequence[Voter], dataset: Dataset, threads: int = 1
) -> None:
    """Add to the dataset's tables the odds for each word that the examples always tag one way."""
    tags = defaultdict(set)
    for token in (token for example in examples for token in example.tokens if token.upos):
        tags[fold(token.form)].add(TAGS.index(token.upos or ""))
    held = {word: min(found) for word, found in sorted(tags.items()) if len(found) == 1}
    scores = np.zeros((dataset.lengths.sum(), len(TAGS)), np.float32)

    def read(batch: Array, voted: Vote) -> None:
        scores[tokens_of(dataset.lengths, batch)] = voted("tags").cpu().numpy()

    vote(voters, dataset, read, threads)
    lacking = defaultdict(list)
    forms = (fold(form) for sentence in dataset.sentences for form in sentence.forms)
    for word, row in zip(forms, scores, strict=True):
        # Where the user's own file rules the tag out, no odds would help.
        if word in held and np.isfinite(row[held[word]]):
            lacking[word].append(row.max() - row[held[word]])
    odds = np.zeros((len(held), len(TAGS)))
    for row, (word, tag) in zip(odds, held.items(), strict=True):
        row[tag] = np.quantile(lacking[word] or [0], _SHARE) + _MARGIN
    if held:
        dataset.tables = dataset.tables | {HELD_TAGS: Table.of(held, np.ones(len(held)), odds)}
