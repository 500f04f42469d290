"""The stage that runs the preset `text` on a small language, with some of its evidence."""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc import PUNCTUATION, Sentence, Token
from pipeline_pkg.doc.drafts import HEAD_NOTE
from pipeline_pkg.doc.evidence import GLOSS, TRANSLATION
from pipeline_pkg.doc.universal import universal
from pipeline_pkg.io.conllu import read_treebank
from pipeline_pkg.io.conllu_writer import write_conllu
from pipeline_pkg.report.word_order import ORDERS, WordOrders
from pipeline_pkg.runner.languages import MAX_WORDS, run_inside
from pipeline_pkg.store.results import SMALL_LANGUAGE_SCORES

log = logging.getLogger(__name__)

# What a run is given. `shuffled` has each translation beside another sentence.
CONDITIONS = {
    "glosses": (TRANSLATION, GLOSS),
    "translations": (TRANSLATION,),
    "words": (),
    "examples": (TRANSLATION, GLOSS),
    "shuffled": (TRANSLATION,),
}
EXAMPLES, _BINS, _SHOWN_OFTEN = 50, 10, 20


def run_on_small_language(
    corpus: str,
    condition: str,
    scored: str,
    config: dict[str, Any],
    treebank: list[Path],
    scores: Path,
    out: Path,
    python: Path,
    package: Path,
    source: str = "",
) -> None:
    """Parse the words of the dev and test files, as a user would, and score the file `scored`.

    `source` is a digest of the package: the inner run decides what a change to that rebuilds.
    """
    splits = {path.name.partition(".")[0].rpartition("-")[2]: path for path in treebank}
    if not {"dev", "test", scored} <= splits.keys():
        raise InputError(f"{corpus} lacks a dev or a test file. Add it, or leave the language out.")
    dev, test = (list(read_treebank(splits[name])) for name in ("dev", "test"))
    gold, arguments = dev + test, ["--text", out / "text.conllu"]
    write_conllu(out / "text.conllu", blanked(gold, condition))
    if condition == "examples":
        write_conllu(out / "examples.conllu", dev[:EXAMPLES])
        arguments += ["--examples", out / "examples.conllu"]
    run_inside(out, config, [*arguments, "--", "corpus.conllu"], python, package)
    parses = list(map(_with_probabilities, read_treebank(out / "corpus.conllu")))
    part = (
        slice(len(dev), None)
        if scored == "test"
        else slice(EXAMPLES * (condition == "examples"), len(dev))
    )
    found = accuracy(gold[part], parses[part]) | _orders(gold, parses)
    SMALL_LANGUAGE_SCORES.write(scores, [{"corpus": corpus, "condition": condition} | found])
    log.info("The run is in %s", out)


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


def blanked(gold: Sequence[Sentence], condition: str) -> list[Sentence]:
    kept = CONDITIONS[condition]
    translations = [
        sentence.comment(TRANSLATION) if TRANSLATION in kept else None for sentence in gold
    ]
    if condition == "shuffled":
        Random(0).shuffle(translations)
    found = []
    for sentence, translation in zip(gold, translations, strict=True):
        pairs = zip(sentence.forms, sentence.glosses, strict=True)
        tokens = [Token(form).noting(GLOSS, gloss * (GLOSS in kept)) for form, gloss in pairs]
        bare = Sentence(tokens, multiwords=[Token(t.form, id=t.id) for t in sentence.multiwords])
        found.append(bare.with_comment(TRANSLATION, translation) if translation else bare)
    return found


def _with_probabilities(parse: Sentence) -> Sentence:
    notes = (token.note(HEAD_NOTE) for token in parse.tokens)
    return parse.with_columns(head_probability=[float(note) if note else None for note in notes])
