"""Stage 2: each word's concreteness."""

import logging
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pipeline_pkg.artifacts.grounding import CONCRETENESS, read_concreteness
from pipeline_pkg.artifacts.parquet import Row
from pipeline_pkg.artifacts.text import TOKENS
from pipeline_pkg.grounding.grounder import look_up

log = logging.getLogger(__name__)


def run(tokens: Path, ratings: Path, concreteness: Path) -> None:
    table = read_concreteness(ratings)
    lemmas: Counter[str] = Counter()
    unrated: Counter[str] = Counter()

    def rows() -> Iterator[Row]:
        for row in TOKENS.rows(tokens, "sentence", "words", "lemmas"):
            pairs = zip(row["words"], row["lemmas"], strict=True)
            values = [look_up(table, word, lemma) for word, lemma in pairs]
            lemmas.update(row["lemmas"])
            unrated.update(row["lemmas"][i] for i, value in enumerate(values) if value is None)
            yield {
                "sentence": row["sentence"],
                "concreteness": [value or 0.0 for value in values],
                "rated": [value is not None for value in values],
            }

    CONCRETENESS.write(concreteness, rows())
    coverage = 1 - unrated.total() / max(lemmas.total(), 1)
    log.log(
        logging.WARNING if table and coverage < 0.5 else logging.INFO,
        "Concreteness coverage: %.1f%% of %d words are rated. The rest get 0; commonest: %s",
        100 * coverage,
        lemmas.total(),
        ", ".join(lemma for lemma, _ in unrated.most_common(10)) or "none",
    )
