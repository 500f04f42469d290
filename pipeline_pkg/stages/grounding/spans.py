"""Stage 5: the spans that the coupling prior rewards."""

import logging
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pipeline_pkg.artifacts.grounding import ALIGNMENTS, SPANS
from pipeline_pkg.artifacts.parquet import Row
from pipeline_pkg.grounding.alignment import Link
from pipeline_pkg.grounding.spans import rewarded_spans

log = logging.getLogger(__name__)


def run(alignments: Path, spans: Path) -> None:
    by_predicate: Counter[bool] = Counter()

    def rows() -> Iterator[Row]:
        for row in ALIGNMENTS.rows(alignments):
            rewarded = rewarded_spans([Link(**fields) for fields in row["links"]])
            by_predicate.update(span.predicate for span in rewarded)
            yield {"sentence": row["sentence"], "spans": rewarded}

    SPANS.write(spans, rows())
    log.info(
        "%d spans have a predicate as head, %d an argument", by_predicate[True], by_predicate[False]
    )
