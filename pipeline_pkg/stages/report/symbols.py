"""What each induced symbol stands for: its commonest words or phrases in training captions."""

import logging
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

from pipeline_pkg.artifacts.corpus import Corpus
from pipeline_pkg.artifacts.results import SYMBOLS
from pipeline_pkg.core.hardware import use_threads
from pipeline_pkg.core.parse import UNLABELLED
from pipeline_pkg.core.words import fold
from pipeline_pkg.evaluation.scoring import is_scored
from pipeline_pkg.models.storage import load_parser

log = logging.getLogger(__name__)

SENTENCES, EXAMPLES = 500, 6


def run(model: Path, corpus: list[Path], symbols: Path) -> None:
    use_threads(1)
    trained_on = Corpus(corpus, needs_cues=True)
    sentences = list(islice((s for s in trained_on if is_scored(s.words)), SENTENCES))
    covered: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence, found in zip(
        sentences, load_parser(model).parse(sentences, "viterbi"), strict=True
    ):
        for start, end, label, _ in found.constituents:
            if label != UNLABELLED:
                covered[label][fold(" ".join(sentence.words[start:end]))] += 1
    rows = (
        {
            "symbol": label,
            "count": uses.total(),
            "examples": [t for t, _ in uses.most_common(EXAMPLES)],
        }
        for label, uses in sorted(covered.items(), key=lambda item: (item[0][0], -item[1].total()))
    )
    SYMBOLS.write(symbols, rows)
    log.info("%d symbols are used in %d captions", len(covered), len(sentences))
