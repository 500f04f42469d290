"""The phrases that each caption shares with its image's other captions."""

import logging
from collections.abc import Iterator
from pathlib import Path
from sys import intern

from pipeline_pkg.artifacts.grounding import SHARED_PHRASES
from pipeline_pkg.artifacts.parquet import Row
from pipeline_pkg.artifacts.text import TOKENS
from pipeline_pkg.grounding import paraphrases

log = logging.getLogger(__name__)


def run(tokens: Path, shared_phrases: Path) -> None:
    captions = [
        (row["image_id"], tuple(map(intern, row["lemmas"])))
        for row in TOKENS.rows(tokens, "image_id", "lemmas")
    ]
    has_any = []

    def rows() -> Iterator[Row]:
        for sentence, shared in enumerate(paraphrases.shared_phrases(captions)):
            has_any.append(bool(shared))
            yield {"sentence": sentence, "shared": shared}

    SHARED_PHRASES.write(shared_phrases, rows())
    log.info("%d of %d captions share a phrase with a sibling", sum(has_any), len(captions))
