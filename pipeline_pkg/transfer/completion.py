"""Fill in what a partial tree leaves open, and keep all that it gives."""

from collections.abc import Sequence
from itertools import starmap

import numpy as np
import torch

from pipeline_pkg.charts.crossing import with_crossings
from pipeline_pkg.charts.eisner import best_heads
from pipeline_pkg.core.example import Example
from pipeline_pkg.core.parse import ROOT, column_of
from pipeline_pkg.core.punctuation import PUNCTUATION
from pipeline_pkg.core.universal import RELATIONS, TAGS
from pipeline_pkg.core.words import is_punctuation
from pipeline_pkg.transfer.passage import Passage, Voice, Vote
from pipeline_pkg.transfer.statistics.text import Array


def complete(
    examples: Sequence[Example], passage: Passage, voices: Sequence[Voice], convention: int
) -> list[Example]:
    """`passage` has the examples' tokens."""
    found = list(examples)

    def read(batch: Array, vote: Vote) -> None:
        arcs = vote.arcs[:, convention].exp().cpu().numpy()
        heads = [_heads(examples[i].heads, own) for i, own in zip(batch, arcs, strict=True)]
        chosen = np.array([list(starmap(column_of, enumerate(own))) for own in heads])
        scores = vote.relations(torch.tensor(chosen[..., None]).to(vote.arcs.device), convention)
        # The first relation is root.
        relations = (scores[:, :, 0, 1:].argmax(-1) + 1).tolist()
        certainty = np.take_along_axis(arcs, chosen[..., None], -1)[..., 0].tolist()
        guesses = zip(heads, certainty, vote.tags.argmax(-1).tolist(), relations, strict=True)
        for index, own in zip(batch, guesses, strict=True):
            found[index] = _filled(examples[index], *own)

    passage.vote(voices, read)
    return found


def _heads(given: Sequence[int | None], arcs: Array) -> list[int]:
    """The open words then move as the parser's do. A given one is shown no other head."""
    is_open = np.array([head is None for head in given])
    return with_crossings(tree_with(given, arcs), np.where(is_open, arcs.T, np.eye(len(given))))


def tree_with(given: Sequence[int | None], arcs: Array) -> list[int]:
    """Return a tree with the given heads. `arcs` is [dependent, head], with roots on the diagonal.

    It is the best projective one, if any has those heads. Where they cross, each open word takes
    the best head that makes no cycle and no second root.
    """
    n = len(given)
    scores = arcs.astype(float)
    for word, head in enumerate(given):
        if head is not None:
            scores[word, column_of(word, head)] += 2 * n
    for word, head in enumerate(best_heads(scores.diagonal(), scores.T)):
        scores[word, column_of(word, head)] += 1
    heads = list(given)

    def may_head(head: int | None, word: int) -> bool:
        if head == word:
            return ROOT not in heads
        while head is not None and head not in (ROOT, word):
            head = heads[head]
        return head != word

    for word in np.argsort(-scores.max(1)).tolist():
        if heads[word] is None:
            head = next(own for own in np.argsort(-scores[word]).tolist() if may_head(own, word))
            heads[word] = ROOT if head == word else head
    return [head for head in heads if head is not None]


def _filled(
    example: Example,
    heads: list[int],
    certainty: list[float],
    tags: list[int],
    relations: list[int],
) -> Example:
    is_mark = list(map(is_punctuation, example.tokens))
    return example._replace(
        heads=heads,
        tags=[
            given or (PUNCTUATION if mark else TAGS[tag])
            for given, mark, tag in zip(example.tags, is_mark, tags, strict=True)
        ],
        relations=[
            given or ("root" if head == ROOT else "punct" if mark else RELATIONS[relation])
            for given, head, mark, relation in zip(
                example.relations, heads, is_mark, relations, strict=True
            )
        ],
        head_probabilities=[
            own if given is None else None
            for given, own in zip(example.heads, certainty, strict=True)
        ],
    )
