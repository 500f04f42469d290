"""Stage 6: the commonest training words."""

import logging
from collections import Counter
from pathlib import Path

from pipeline_pkg.artifacts.lexicon import VOCABULARY
from pipeline_pkg.artifacts.text import TOKENS
from pipeline_pkg.core.words import UNKNOWN, normalise

log = logging.getLogger(__name__)


def run(tokens: Path, size: int, vocabulary: Path) -> None:
    counts = Counter(normalise(w) for row in TOKENS.rows(tokens, "words") for w in row["words"])
    # Ties go to the word seen first, so that spelling plays no part.
    kept = [item for item in counts.most_common(size) if item[0] != UNKNOWN][: size - 1]
    unknown = counts.total() - sum(count for _, count in kept)
    rows = ({"word": word, "count": count} for word, count in [(UNKNOWN, unknown), *kept])
    VOCABULARY.write(vocabulary, rows)
    log.info("Kept %d of %d words; %d tokens are unknown", len(kept), len(counts), unknown)
