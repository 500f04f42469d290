"""Fill in what a partial tree leaves open, and keep all that it gives."""

from collections.abc import Sequence
from itertools import starmap

import numpy as np
import torch

from pipeline_pkg.charts.crossing import with_crossings
from pipeline_pkg.charts.eisner import best_heads
from pipeline_pkg.doc import (
    PUNCTUATION,
    RELATIONS,
    ROOT,
    TAGS,
    Sentence,
    Token,
    column_of,
    is_punctuation,
)
from pipeline_pkg.doc.conforming import Odds, conformed
from pipeline_pkg.doc.drafts import SYNTAX
from pipeline_pkg.doc.universal import CONVENTIONS
from pipeline_pkg.parser.dataset import Dataset
from pipeline_pkg.parser.ensemble import Vote, Voter, vote
from pipeline_pkg.parser.statistics.text import Array


def complete(
    voters: Sequence[Voter], dataset: Dataset, convention: int, threads: int = 1
) -> list[Sentence]:
    found = list(dataset.sentences)

    def read(batch: Array, scores: Vote) -> None:
        arcs = scores("heads", convention).softmax(-1)
        # A mark of punctuation heads nothing, unless that is given.
        is_word = torch.tensor([[not is_punctuation(f) for f in found[i].forms] for i in batch])
        rows = (arcs.cpu() * is_word[:, None]).numpy()
        heads = [
            _heads([t.head for t in found[i].tokens], row)
            for i, row in zip(batch, rows, strict=True)
        ]
        chosen = torch.tensor([list(starmap(column_of, enumerate(row))) for row in heads])[
            ..., None
        ]
        relations = scores("relations", convention, chosen.to(arcs.device))[:, :, 0]
        labels = (part.cpu().numpy() for part in (scores("tags"), relations))
        for index, *guesses in zip(batch, heads, rows, *labels, strict=True):
            found[index] = _completed(found[index], CONVENTIONS[convention] == "content", *guesses)

    vote(voters, dataset, read, threads)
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
            head = next(h for h in np.argsort(-scores[word]).tolist() if may_head(h, word))
            heads[word] = ROOT if head == word else head
    return [head for head in heads if head is not None]


def _completed(
    sentence: Sentence,
    is_strict: bool,
    heads: Sequence[int],
    arcs: Array,
    tags: Array,
    relations: Array,
) -> Sentence:
    def odds(word: int) -> Odds:
        chances = dict(enumerate(np.log(arcs[word].clip(1e-12)).tolist()))
        return Odds(chances, tags[word], {heads[word]: relations[word]})

    certainty = [arcs.item(word, column_of(word, head)) for word, head in enumerate(heads)]
    # The first relation is root.
    labels = tags.argmax(-1).tolist(), (relations[:, 1:].argmax(-1) + 1).tolist()
    given = sentence.tokens
    filled = [name for name in SYNTAX if None in (getattr(token, name) for token in given)]
    tokens = list(map(_filled, given, heads, certainty, *labels))
    found = sentence._replace(tokens=tokens, filled=filled)
    return conformed(found, given, odds, is_strict, may_cross=True)


def _filled(token: Token, head: int, certainty: float, tag: int, relation: int) -> Token:
    is_mark = is_punctuation(token.form)
    name = "root" if head == ROOT else "punct" if is_mark else RELATIONS[relation]
    return token._replace(
        upos=token.upos or (PUNCTUATION if is_mark else TAGS[tag]),
        head=head,
        deprel=token.deprel or name,
        head_probability=certainty if token.head is None else None,
    )
