"""The stage that scores a small language's drafts, on the gold's own words."""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pipeline_pkg.doc import PUNCTUATION, Sentence
from pipeline_pkg.doc.drafts import HEAD_NOTE
from pipeline_pkg.doc.universal import universal
from pipeline_pkg.io.conllu import read_treebank
from pipeline_pkg.report.word_order import ORDERS, WordOrders
from pipeline_pkg.store.results import SMALL_LANGUAGE_SCORES
from pipeline_pkg.studies.treebanks import EXAMPLES, MAX_WORDS, master_copy

log = logging.getLogger(__name__)

_BINS, _SHOWN_OFTEN = 10, 20


def score(
    corpus: str, condition: str, scored: str, dev: Path, test: Path, notes: Path, scores: Path
) -> None:
    """Score the part of the drafts that is the split `scored`, less any examples."""
    gold = list(read_treebank(dev))
    drafts = list(map(_with_probabilities, read_treebank(master_copy(notes))))
    first = EXAMPLES * (condition == "examples")
    part = slice(len(gold), None) if scored == "test" else slice(first, len(gold))
    gold += read_treebank(test)
    found = accuracy(gold[part], drafts[part]) | _orders(gold, drafts)
    SMALL_LANGUAGE_SCORES.write(scores, [{"corpus": corpus, "condition": condition} | found])
    log.info("%s", found)


def accuracy(gold: Sequence[Sentence], parses: Sequence[Sentence]) -> dict[str, float]:
    """Score the words. The calibration error is the mean gap over bins of equal size."""
    pairs = [
        pair
        for right, parse in zip(gold, parses, strict=True)
        if 2 <= sum(tag != PUNCTUATION for tag in right.tags) <= MAX_WORDS
        for pair in zip(right.tokens, parse.tokens, strict=True)
        if pair[0].upos != PUNCTUATION
    ]
    heads = np.array([right.head == guess.head for right, guess in pairs])
    relations = [len({universal(token.deprel or "") for token in pair}) == 1 for pair in pairs]
    chances = np.array([guess.head_probability for _, guess in pairs], float)
    order = np.argsort(chances, kind="stable")[: np.isfinite(chances).sum()]
    gaps = [(chances - heads)[part].sum() for part in np.array_split(order, _BINS)]
    return {
        "das": 100 * heads.mean(),
        "las": 100 * (heads & relations).mean(),
        "upos": 100 * float(np.mean([right.upos == guess.upos for right, guess in pairs])),
        "calibration_error": 100 * np.abs(gaps).sum() / max(len(order), 1),
    }


def _orders(gold: Sequence[Sentence], parses: Sequence[Sentence]) -> dict[str, int]:
    """Hold the word orders that the report states against those that the gold shows often."""
    sides = Counter(
        (universal(relation), word < head)
        for sentence in gold
        for word, (head, relation) in enumerate(
            zip(sentence.heads, sentence.relations, strict=True)
        )
    )
    shown = [name for name in ORDERS if sides[name, True] + sides[name, False] >= _SHOWN_OFTEN]
    orders = WordOrders(has_function_heads=False)
    for parse in parses:
        orders.add(parse)
    stated = [(name, is_first) for name, is_first in orders.stated().items() if name in shown]
    right = sum(sides[name, is_first] >= sides[name, not is_first] for name, is_first in stated)
    return {"orders": len(shown), "orders_stated": len(stated), "orders_right": right}


def _with_probabilities(parse: Sentence) -> Sentence:
    notes = (token.note(HEAD_NOTE) for token in parse.tokens)
    return parse.with_columns(head_probability=[float(note) if note else None for note in notes])
