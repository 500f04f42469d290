"""The stage that learns where a text could pause."""

import logging
from collections import Counter
from dataclasses import replace
from itertools import chain, compress
from pathlib import Path

import numpy as np

from pipeline_pkg.base.hardware import use_threads
from pipeline_pkg.grammar.priors.estimation import is_head_initial
from pipeline_pkg.grammar.priors.pauses import Pauses, common_keys, stretches_of, write_pauses
from pipeline_pkg.grammar.priors.statistics import Array
from pipeline_pkg.parser.statistics.classes import classes_of
from pipeline_pkg.store.corpus import Corpus
from pipeline_pkg.store.sentences import lengths_in

log = logging.getLogger(__name__)

# The classes of each model
STATES, ROUNDS = (24, 32, 40, 48), 25
# About how many words are read, evenly from the text
WORDS = 500_000
# How often a word, and an ending, is seen before it has a key of its own
_LEAST_COUNTS, _MOST_KEYS = (3, 10), 5000
# The share of a word's first counts that is spread over all the classes
_DOUBT = 0.3


def learn_pauses(tokens: Path, pauses: Path, direction: str, reads_punctuation: bool) -> None:
    """Fit the models of pauses by EM, from classes of words that have like neighbours."""
    use_threads(1)
    lengths = lengths_in(tokens, "words")
    is_read = (np.random.default_rng(0).random(len(lengths)) * lengths.sum() < WORDS) & (
        lengths > 0
    )
    sentences = list(compress(Corpus([tokens]), is_read))
    stretches = list(stretches_of(sentences, reads_punctuation))
    keys = common_keys(Counter(chain(*stretches)), _LEAST_COUNTS, _MOST_KEYS)
    is_initial = is_head_initial((sentence.words for sentence in sentences), direction)
    blank = Pauses(keys, np.zeros(0), np.zeros(0), is_initial, reads_punctuation)
    ids = blank.ids(sentences)
    write_pauses(
        pauses, [_fitted(blank, ids, classes) for classes in classes_of(stretches, STATES)]
    )
    log.info(
        "%d words, and %d pauses within sentences", (ids > 0).sum(), len(stretches) - len(sentences)
    )


def _fitted(blank: Pauses, ids: Array, classes: Array) -> Pauses:
    size = classes.max() + 2
    emitted = np.zeros((len(blank.keys), size))
    np.add.at(emitted, (ids[ids > 0], classes + 1), 1)
    emitted += _DOUBT * emitted.mean(1, keepdims=True)
    model = replace(blank, emitted=emitted, pairs=np.ones((size, size)))
    for _ in range(ROUNDS):
        emitted, pairs = model.counted(ids)
        model = replace(model, emitted=emitted, pairs=pairs)
    return model
