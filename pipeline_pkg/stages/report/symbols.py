"""What each induced symbol stands for: its commonest words or phrases in a sample of the corpus."""

import logging
from pathlib import Path

from pipeline_pkg.artifacts.corpus import Corpus
from pipeline_pkg.artifacts.results import SYMBOLS
from pipeline_pkg.core.hardware import use_threads
from pipeline_pkg.models.storage import load_parser

log = logging.getLogger(__name__)

SENTENCES, EXAMPLES = 500, 6


def run(model: Path, corpus: list[Path], symbols: Path) -> None:
    use_threads(1)
    parser = load_parser(model)
    longest = parser.experiment.training.max_length
    sentences = Corpus(corpus, needs_cues=True).sample(SENTENCES, longest)
    covered = parser.phrases(sentences)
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
