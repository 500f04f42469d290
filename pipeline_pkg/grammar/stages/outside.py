"""The stage that puts another system's scores on the words that a grammar sees."""

import logging
from collections import defaultdict
from functools import lru_cache
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.settings import MAX_WORDS
from pipeline_pkg.doc import Sentence
from pipeline_pkg.io.scores import Score, read_scores
from pipeline_pkg.store.corpus import Corpus
from pipeline_pkg.store.outside import OUTSIDE_SCORES, key_of

log = logging.getLogger(__name__)


def place_scores(table: Path, tokens: Path, outside: Path) -> None:
    """Rows that come to the same part without punctuation, or are repeated, give it their best."""
    found: dict[str, dict[str, NDArray[np.float32]]] = defaultdict(dict)
    for row in read_scores(table):
        key, counts = _words_up_to(row.text)
        if (n := counts[-1]) <= MAX_WORDS and (place := _place(row, counts)):
            if row.kind not in found[key]:
                found[key][row.kind] = np.full((n, n), np.nan, np.float32)
            found[key][row.kind][place] = np.fmax(found[key][row.kind][place], row.score)
    is_scored = [key_of(sentence.words) in found for sentence in Corpus([tokens])]
    if not any(is_scored):
        raise InputError(
            f"{table} scores no training sentence. Give each `text` as its tokens, with spaces "
            "between them, as `groundgram show OUT/artifacts/tokens/train.parquet` has them."
        )
    if not all(is_scored):
        log.warning("%s scores %d of %d training sentences.", table, sum(is_scored), len(is_scored))
    rows = (
        {"sentence": key} | {kind: np.nan_to_num(part).ravel() for kind, part in parts.items()}
        for key, parts in sorted(found.items())
    )
    OUTSIDE_SCORES.write(outside, rows)


@lru_cache(1024)
def _words_up_to(text: str) -> tuple[str, list[int]]:
    """Return a sentence's key, and how many of its first 0, 1, 2 and so on tokens are words."""
    each = [Sentence.of([form]).words for form in text.split()]
    words = [word for found in each for word in found]
    return key_of(words), list(accumulate(map(len, each), initial=0))


def _place(row: Score, counts: list[int]) -> tuple[int, int] | None:
    left, right = row.places
    if row.kind == "spans":
        first, last = counts[left - 1], counts[right] - 1
        return (first, last) if first < last else None
    ends = (left or right, right)
    are_words = all(counts[end] > counts[end - 1] for end in ends)
    return (counts[ends[0]] - 1, counts[right] - 1) if are_words else None
