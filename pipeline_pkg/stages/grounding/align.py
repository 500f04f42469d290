"""Stage 4: link each image's labels to words of its captions."""

import logging
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pipeline_pkg.artifacts.grounding import ALIGNMENTS, read_dice, read_situations
from pipeline_pkg.artifacts.parquet import Row
from pipeline_pkg.artifacts.text import TOKENS
from pipeline_pkg.grounding.alignment import content_lemmas, link

log = logging.getLogger(__name__)


def run(tokens: Path, situations: Path, dice: Path, alignments: Path) -> None:
    frames, scores = read_situations(situations), read_dice(dice)
    counts: Counter[str] = Counter()

    def rows() -> Iterator[Row]:
        for row in TOKENS.rows(tokens, "sentence", "image_id", "lemmas", "stop"):
            frame = frames.get(row["image_id"])
            lemmas = content_lemmas(row["lemmas"], row["stop"])
            links = link(lemmas, frame.labels(), scores) if frame else []
            counts.update(links=len(links), captions=bool(links))
            yield {"sentence": row["sentence"], "links": links}

    ALIGNMENTS.write(alignments, rows())
    log.info("%d links in %d captions", counts["links"], counts["captions"])
