"""Copy spaCy's lemma table and stop words for the corpus's language."""

import logging
from pathlib import Path

from pipeline_pkg.artifacts.text import LANGUAGE
from pipeline_pkg.core.words import fold
from pipeline_pkg.formats.tokeniser import NEUTRAL, spacy_language

log = logging.getLogger(__name__)


def run(code: str, language: Path) -> None:
    if code == NEUTRAL:
        LANGUAGE.write(language, [])
        log.info("No language is named, so there are no lemmas or stop words")
        return
    stop_words = {fold(word) for word in spacy_language(code).Defaults.stop_words}
    lemmas = _lemma_table(code)
    if not lemmas:
        log.warning("spaCy has no lemma table for %r, so each word is its own lemma.", code)
    rows = (
        {"word": word, "lemma": lemmas.get(word, word), "stop": word in stop_words}
        for word in sorted(stop_words | set(lemmas))
    )
    LANGUAGE.write(language, rows)
    log.info("%d lemmas and %d stop words", len(lemmas), len(stop_words))


def _lemma_table(code: str) -> dict[str, str]:
    from spacy.util import load_language_data, registry

    # spaCy's own loader hashes the words away, so the table is read from its source file.
    sources = registry.lookups.get(code) if code in registry.lookups else {}
    if "lemma_lookup" not in sources:
        return {}
    table = dict(load_language_data(sources["lemma_lookup"]))
    # Sorting puts a lower-case entry after its capitalised twin, so that it wins.
    return {
        fold(word): fold(lemma if isinstance(lemma, str) else lemma[0])
        for word, lemma in sorted(table.items())
    }
