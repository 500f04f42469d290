"""The stages that rate words for concreteness."""

import logging
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pipeline_pkg.grounding.estimation import MIN_IMAGES, from_images, from_siblings
from pipeline_pkg.grounding.grounder import look_up
from pipeline_pkg.io.grounding.ratings import read_ratings
from pipeline_pkg.store.grounding import CONCRETENESS, read_concreteness, write_concreteness
from pipeline_pkg.store.images import read_image_vectors
from pipeline_pkg.store.parquet import Row
from pipeline_pkg.store.sentences import read_sentences
from pipeline_pkg.store.text import read_language

log = logging.getLogger(__name__)


def read_norms(ratings: Path, norms: Path, **layout: Any) -> None:
    """Read the concreteness norms.

    `layout` gives the scale and the names of the columns.
    """
    table = read_ratings(norms, **layout)
    write_concreteness(ratings, table)
    log.info("%d rated words", len(table))


def estimate_ratings(
    tokens: Path, ratings: Path, images: Path | None = None, language: Path | None = None
) -> None:
    """Estimate concreteness from the training captions and their images.

    Without the images' vectors, their ids alone are used.
    """
    lemma, sentences = read_language(language).lemma, read_sentences(tokens, "image_id", "words")
    captions = ((sentence.image_id, list(map(lemma, sentence.words))) for sentence in sentences)
    if images:
        table, evidence = from_images(captions, *read_image_vectors(images)), "images"
    else:
        table, evidence = from_siblings(captions), "images that have several captions"
    write_concreteness(ratings, table)
    log.info("Estimated the concreteness of %d lemmas, from %s", len(table), evidence)
    if not table:
        log.warning(
            "No word goes with %d %s, so no concreteness is estimated. If you have norms, give "
            "--ratings.",
            *(MIN_IMAGES, evidence),
        )


def rate_words(
    tokens: Path, ratings: Path, concreteness: Path, language: Path | None = None
) -> None:
    """Each word's concreteness."""
    table, lemma = read_concreteness(ratings), read_language(language).lemma
    lemmas: Counter[str] = Counter()
    unrated: Counter[str] = Counter()

    def rows() -> Iterator[Row]:
        for sentence in read_sentences(tokens, "sentence", "words"):
            found = list(map(lemma, sentence.words))
            values = [look_up(table, *pair) for pair in zip(sentence.words, found, strict=True)]
            lemmas.update(found)
            unrated.update(found[i] for i, value in enumerate(values) if value is None)
            yield {
                "sentence": sentence.number,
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
