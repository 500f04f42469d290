"""Stage 1: captions or text to tokens, words, lemmas and stop words."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from pipeline_pkg.artifacts.parquet import Row
from pipeline_pkg.artifacts.parses import GOLD
from pipeline_pkg.artifacts.text import TOKENS, read_language
from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.words import fold, is_punctuation
from pipeline_pkg.formats.corpora.captions import Caption, Entry, of_split, read_entries
from pipeline_pkg.formats.corpora.rows import Names
from pipeline_pkg.formats.tokeniser import is_segmented, is_unsegmented, make_tokeniser

log = logging.getLogger(__name__)

# A caption, its tokens, and those of them that are words
Tokenised = Iterable[tuple[Caption, list[str], list[str]]]
# The sentences that show whether a text is segmented
_CHECKED = 200


def run(
    language: Path,
    code: str,
    tokens: Path,
    captions: Sequence[Path] = (),
    gold: Sequence[Path] = (),
    gold_source: str = "the gold file",
    columns: Names | None = None,
    split: str | None = None,
    tokenized: bool = False,
    split_sentences: bool = False,
) -> None:
    """Tokenise a split. With `gold`, of words and whole, its tokens are used: they get scored."""
    tables, tokenise = read_language(language), str.split if tokenized else make_tokeniser(code)
    counts: Counter[str] = Counter()

    def cut(entry: Entry) -> tuple[Entry, list[str]]:
        text = entry.caption.text
        if code == "zh" and not (tokenized or entry.tokens or gold or is_segmented(text)):
            counts.update(by_character=1)
        return entry, entry.tokens or tokenise(text)

    tokenised: Tokenised = (
        (entry.caption, own, [token for token in own if not is_punctuation(token)])
        for path in captions
        for entries in [read_entries(path, columns, split_sentences, is_strict=bool(gold))]
        for entry, own in _segmented(map(cut, of_split(entries, split, path)), path)
    )
    if gold:
        tokenised = _use_leaves(list(tokenised), gold, captions, gold_source)

    def rows() -> Iterator[Row]:
        for index, (caption, own, words) in enumerate(tokenised):
            counts.update(captions=1, words=len(words))
            yield {
                "sentence": index,
                "image_id": caption.image_id,
                "caption": caption.text,
                "words": words,
                "lemmas": [tables.lemma(word) for word in words],
                "stop": [tables.is_stop(word) for word in words],
                "tokens": own,
            }
        if not counts["words"]:
            name = captions[0] if captions else gold_source
            raise InputError(f"{name} has only punctuation in its captions. Check the file.")

    TOKENS.write(tokens, rows())
    if counts["by_character"]:
        log.warning(
            "spaCy cuts Chinese into single characters, and did so in %d sentences that have no "
            "spaces. For words, put spaces in first, with a segmenter such as jieba.",
            counts["by_character"],
        )
    log.info("%d captions, %d words", counts["captions"], counts["words"])


def _segmented(
    entries: Iterator[tuple[Entry, list[str]]], path: Path
) -> Iterator[tuple[Entry, list[str]]]:
    top = list(islice(entries, _CHECKED))
    if is_unsegmented([token for entry, own in top if not entry.tokens for token in own]):
        raise InputError(
            f"{path} is in a script without spaces between its words. Put them in with a segmenter "
            "(such as jieba for Chinese, fugashi for Japanese or PyThaiNLP for Thai) and give "
            "--tokenized, or name a language that spaCy segments, as in --language ja."
        )
    return chain(top, entries)


def _use_leaves(
    tokenised: list[tuple[Caption, list[str], list[str]]],
    gold: Sequence[Path],
    files: Sequence[Path],
    source: str,
) -> Tokenised:
    leaves, whole = ([row["words"] for row in GOLD.rows(path, "words")] for path in gold)
    if not files:
        return zip((Caption("", " ".join(own)) for own in whole), whole, leaves, strict=True)
    captions = files[0]
    if len(leaves) != len(tokenised):
        raise InputError(
            f"{source} has {len(leaves)} sentences, but {captions} has {len(tokenised)} captions. "
            "Give one gold sentence for each caption, in the same order."
        )
    texts = (row["text"] or "" for row in GOLD.rows(gold[1], "text"))
    differing = [
        number
        for number, ((*_, words), own, text) in enumerate(
            zip(tokenised, leaves, texts, strict=True), 1
        )
        if _letters(words) not in (_letters(own), _letters(text.split() or own))
    ]
    summary = (
        f"{len(differing)} of the {len(leaves)} sentences in {source} differ in their words from "
        f"their captions in {captions} (first: {', '.join(map(str, differing[:5]))})."
    )
    if 2 * len(differing) > len(leaves):
        raise InputError(f"{summary} Put the two files in the same order.")
    if differing:
        log.warning("%s The gold words are parsed and scored.", summary)
    return zip((caption for caption, _, _ in tokenised), whole, leaves, strict=True)


def _letters(words: list[str]) -> str:
    """Ignore how the text was cut into tokens, and its punctuation."""
    text = "".join(word for word in words if not is_punctuation(word))
    return "".join(filter(str.isalnum, fold(text)))
