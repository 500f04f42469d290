"""Stage 1: captions to words, lemmas and stop words."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from pipeline_pkg.artifacts.parquet import Row
from pipeline_pkg.artifacts.parses import GOLD
from pipeline_pkg.artifacts.text import TOKENS, read_language
from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.words import fold, is_punctuation
from pipeline_pkg.formats.captions import Caption, read_captions
from pipeline_pkg.formats.tokeniser import make_tokeniser

log = logging.getLogger(__name__)

Tokenised = Iterable[tuple[Caption, list[str]]]


def run(
    captions: Path,
    language: Path,
    code: str,
    tokens: Path,
    gold: Path | None = None,
    gold_source: str = "the gold file",
    columns: dict[str, str | None] | None = None,
    split: str | None = None,
) -> None:
    """Tokenise a split. With `gold`, the words are its leaves, which are what gets scored."""
    tables, tokenise = read_language(language), make_tokeniser(code)
    tokenised: Tokenised = (
        (caption, [token for token in tokenise(caption.text) if not is_punctuation(token)])
        for caption in read_captions(captions, columns, split)
    )
    if gold:
        tokenised = _use_leaves(list(tokenised), gold, captions, gold_source)
    counts: Counter[str] = Counter()

    def rows() -> Iterator[Row]:
        for index, (caption, words) in enumerate(tokenised):
            counts.update(captions=1, words=len(words))
            yield {
                "sentence": index,
                "image_id": caption.image_id,
                "caption": caption.text,
                "words": words,
                "lemmas": [tables.lemma(word) for word in words],
                "stop": [tables.is_stop(word) for word in words],
            }
        if not counts["words"]:
            raise InputError(f"{captions} has only punctuation in its captions. Check the file.")

    TOKENS.write(tokens, rows())
    log.info("%d captions, %d words", counts["captions"], counts["words"])


def _use_leaves(
    tokenised: list[tuple[Caption, list[str]]], gold: Path, captions: Path, source: str
) -> Tokenised:
    leaves = [row["words"] for row in GOLD.rows(gold, "words")]
    if len(leaves) != len(tokenised):
        raise InputError(
            f"{source} has {len(leaves)} sentences, but {captions} has {len(tokenised)} captions. "
            "Give one gold sentence for each caption, in the same order."
        )
    pairs = list(zip(tokenised, leaves, strict=True))
    differing = [
        number
        for number, ((_, words), gold_words) in enumerate(pairs, 1)
        if _letters(words) != _letters(gold_words)
    ]
    summary = (
        f"{len(differing)} of the {len(leaves)} sentences in {source} differ in their words from "
        f"their captions in {captions} (first: {', '.join(map(str, differing[:5]))})."
    )
    if 2 * len(differing) > len(leaves):
        raise InputError(f"{summary} Put the two files in the same order.")
    if differing:
        log.warning("%s The gold words are parsed and scored.", summary)
    return [(caption, gold_words) for (caption, _), gold_words in pairs]


def _letters(words: list[str]) -> str:
    """Ignore how the text was cut into tokens, and its punctuation."""
    text = "".join(word for word in words if not is_punctuation(word))
    return "".join(filter(str.isalnum, fold(text)))
