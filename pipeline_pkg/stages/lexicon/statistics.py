"""Count what the cues need, and estimate the head direction."""

import logging
from array import array
from pathlib import Path

import numpy as np

from pipeline_pkg.artifacts.grounding import CONCRETENESS
from pipeline_pkg.artifacts.lexicon import VECTORS, read_counts, read_vocabulary
from pipeline_pkg.artifacts.text import TOKENS
from pipeline_pkg.core.vectors import project
from pipeline_pkg.priors.estimation import estimate, is_head_initial

log = logging.getLogger(__name__)

DIMENSIONS = 96
# About half of the words of English captions are English stop words.
_LEAST_STOP_SHARE = 0.2


def run(
    tokens: Path,
    concreteness: Path,
    vocabulary: Path,
    vectors: Path,
    statistics: Path,
    direction: str,
    use_ratings: bool = True,
    code: str = "en",
) -> None:
    known, counts = read_vocabulary(vocabulary), read_counts(vocabulary)
    ids, lengths, ratings = array("q"), array("q"), array("f")
    stop_words = 0
    for row, rated in zip(
        TOKENS.rows(tokens, "words", "stop"), CONCRETENESS.rows(concreteness), strict=True
    ):
        if row["words"]:
            ids.extend(known.encode(row["words"]))
            lengths.append(len(row["words"]))
            ratings.extend(rated["concreteness"])
            stop_words += sum(row["stop"])
    text = np.asarray(ids), np.asarray(lengths)
    if code != "en" or stop_words < _LEAST_STOP_SHARE * len(ids):
        log.warning(
            "The cues of groundgram were written for English captions. For any other language, "
            "--experiments transfer is much more accurate. It downloads an encoder."
        )

    matrix = project(VECTORS.matrix(vectors, "vector"), counts, DIMENSIONS)
    found = estimate(
        *text, np.asarray(ratings) * use_ratings, matrix, is_head_initial(*text, direction)
    )
    found.write(statistics, known.words)
    for name, degrees in found.traits._asdict().items():
        examples = [known.words[index] for index in np.flatnonzero(degrees > 0.8)[:15]]
        log.info("Commonest words with a high degree of %s: %s", name, " ".join(examples))
