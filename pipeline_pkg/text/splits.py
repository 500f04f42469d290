"""The stages that read what goes with a text: its splits, gold, dictionary and lemmas."""

import hashlib
import logging
from collections import Counter
from pathlib import Path
from typing import Any

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.words import fold
from pipeline_pkg.io.dictionary import read_dictionary
from pipeline_pkg.io.gold import read_gold
from pipeline_pkg.io.grounding.photographs import image_key
from pipeline_pkg.io.reading import read_split
from pipeline_pkg.io.records import Request
from pipeline_pkg.store.evidence import write_dictionary
from pipeline_pkg.store.sentences import write_sentences
from pipeline_pkg.store.text import CAPTIONS, LANGUAGE
from pipeline_pkg.tokenise.words import spacy_language

log = logging.getLogger(__name__)

MAX_IMAGES = 1000


def hold_out(
    captions: Path, reading: dict[str, Any], share: float, train: Path, dev: Path, test: Path
) -> None:
    """Divide one file of captions into splits, by its own marks or else by holding images out."""
    sentences = list(read_split(Request(captions, **reading)))
    marks, ranks = [s.comment("split") for s in sentences], list(map(_rank, sentences))
    held: set[bytes] = set()
    if share and "dev" not in marks:
        images = sorted({rank for rank, mark in zip(ranks, marks, strict=True) if mark != "test"})
        if len(images) < 2:
            raise InputError(
                f"{captions} has too few images to hold one out. Add more, or give --dev-captions."
            )
        held = set(images[: min(max(round(share * len(images)), 1), len(images) - 1, MAX_IMAGES)])
    splits = [
        "dev" if m != "test" and r in held else m or "train"
        for m, r in zip(marks, ranks, strict=True)
    ]
    for split, path in {"train": train, "dev": dev, "test": test}.items():
        part = (s for s, side in zip(sentences, splits, strict=True) if side == split)
        CAPTIONS.write(path, ({"image_id": s.image_id, "caption": s.text} for s in part))
    counts = Counter(splits)
    log.log(
        logging.WARNING if counts["test"] else logging.INFO,
        "Of the captions in %s, %d train, %d are set aside for dev and %d for test.",
        *(captions, counts["train"], counts["dev"], counts["test"]),
    )


def _rank(caption: Sentence) -> bytes:
    """Order images at random, whatever their file's format and order."""
    key = image_key(caption.image_id) if caption.image_id else caption.text.casefold()
    return hashlib.sha256(key.encode()).digest()


def store_gold(
    gold: Path, trees: Path | None = None, dependencies: Path | None = None, **reading: bool
) -> None:
    """Read a split's gold files, for evaluation."""
    sentences = read_gold(trees, dependencies, **reading)
    write_sentences(gold, (s._replace(number=number) for number, s in enumerate(sentences)))
    log.info("%d gold sentences", len(sentences))


def copy_language(code: str, language: Path) -> None:
    """Copy spaCy's lemma table and stop words for the corpus's language."""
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


def store_dictionary(given: Path, dictionary: Path, tag_map: Path | None = None) -> None:
    """Read a user's dictionary, with its parts of speech as universal tags."""
    write_dictionary(dictionary, entries := read_dictionary(given, tag_map))
    log.info("%d words", len(entries))
