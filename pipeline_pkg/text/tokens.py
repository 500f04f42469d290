"""The stages that learn where words end, tokenise a split, and divide a large text."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, islice
from pathlib import Path
from typing import Any

import numpy as np

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc import Sentence, fold
from pipeline_pkg.io.reading import Identifiers, read_split
from pipeline_pkg.io.records import Request
from pipeline_pkg.parser.statistics.sample import sample
from pipeline_pkg.store.sentences import SENTENCES, lengths_in, read_sentences, write_sentences
from pipeline_pkg.store.text import read_division, write_division
from pipeline_pkg.tokenise.learning import learn_division
from pipeline_pkg.tokenise.words import Tokeniser, is_segmented, is_unsegmented

log = logging.getLogger(__name__)

# The sentences that show whether a text is segmented
_CHECKED = 200
# A shard is parsed a row group at a time.
_GROUP_ROWS = 2000


def tokenise(
    code: str,
    tokens: Path,
    captions: Sequence[Path] = (),
    reading: Sequence[dict[str, Any]] = (),
    documents: Sequence[str] = (),
    translations: Sequence[Path] = (),
    glosses: Sequence[Path] = (),
    tag_map: Path | None = None,
    gold: Path | None = None,
    gold_source: Path | str = "the gold file",
    split: str | None = None,
    tokenized: bool = False,
    letters: str = "",
    division: Path | None = None,
) -> None:
    """Tokenise a split's files, which `reading` says how to read and `documents` may name.

    `translations` and `glosses` have a file for each of them, or none. With `gold`, its tokens
    are used, as they get scored, but nothing else of it.
    """
    tokeniser = Tokeniser(code, tokenized, letters, read_division(division))
    identify, counts = Identifiers(), Counter[str]()

    def read(index: int, path: Path) -> Iterator[Sentence]:
        request = Request(path, **(reading[index] if reading else {}))._replace(
            translations=translations[index] if translations else None,
            glosses=glosses[index] if glosses else None,
            tag_map=tag_map,
        )
        found = read_split(request, split, bool(gold))
        top = list(islice(found, _CHECKED))
        _check_segmented([form for s in top if not s.tokens for form in tokeniser(s).forms], path)
        name = documents[index] if documents else ""
        for number, sentence in enumerate(chain(top, found), 1):
            is_cut = code == "zh" and not (tokenized or sentence.tokens or gold)
            counts["by_character"] += is_cut and not is_segmented(sentence.text)
            yield identify(_in_document(tokeniser(sentence), name, number), number)

    sentences: Iterable[Sentence] = chain.from_iterable(map(read, range(len(captions)), captions))
    if gold:
        sentences = _use_leaves(list(sentences), gold, captions, gold_source)

    def numbered() -> Iterator[Sentence]:
        for number, sentence in enumerate(sentences):
            counts["sentences"] += 1
            counts["words"] += len(sentence.words)
            yield sentence._replace(number=number)
        if not counts["words"]:
            name = captions[0] if captions else gold_source
            raise InputError(f"{name} has only punctuation in its captions. Check the file.")

    write_sentences(tokens, numbered())
    if counts["by_character"]:
        log.warning(
            "spaCy cuts Chinese into single characters, and did so in %d sentences that have no "
            "spaces. For words, put spaces in first, with a segmenter such as jieba.",
            counts["by_character"],
        )
    log.info("%d sentences, %d words", counts["sentences"], counts["words"])


def fit_division(code: str, letters: str, examples: Path, division: Path) -> None:
    """Learn how the examples divide words."""
    found = learn_division(read_sentences(examples), Tokeniser(code, letters=letters))
    write_division(division, found)
    log.info("%d cues, and %d respellings", len(found.weights), len(found.respellings))


def divide(whole: Path, tokens: Path, rest: Sequence[Path], most: int) -> None:
    """Divide a large text into an even sample, which is learnt from, and shards of the rest."""
    lengths = lengths_in(whole)
    is_sampled = sample(lengths, most)
    is_sampled &= (lengths * is_sampled).cumsum() <= most
    # Each sentence's shard, or -1
    shards = np.where(
        is_sampled, -1, ((~is_sampled).cumsum() - 1) // -(-max((~is_sampled).sum(), 1) // len(rest))
    )
    for shard, path in enumerate([tokens, *rest], -1):
        SENTENCES.copy(whole, path, shards == shard, _GROUP_ROWS if shard >= 0 else None)
    if not is_sampled.all():
        log.warning(
            "The text has %s tokens. The encoder reads an even sample of %s, and the light "
            "model parses the rest. The key corpus.encoded_tokens sets that bound.",
            *(f"{lengths.sum():,}", f"{lengths[is_sampled].sum():,}"),
        )


def _in_document(sentence: Sentence, name: str, number: int) -> Sentence:
    """Where a text has several files, each is a document, and its name is in its numbered ids."""
    if not name:
        return sentence
    given = sentence.comment("sent_id") or str(number)
    if given.isdecimal():
        sentence = sentence.with_comment("sent_id", f"{name.partition('.')[0]}-{given}")
    if number > 1 or any("newdoc" in line for line in sentence.comments):
        return sentence
    return sentence._replace(comments=[f"# newdoc id = {name}", *sentence.comments])


def _check_segmented(forms: Sequence[str], path: Path) -> None:
    if is_unsegmented(forms):
        raise InputError(
            f"{path} is in a script without spaces between its words. Put them in with a segmenter "
            "(such as jieba for Chinese, fugashi for Japanese or PyThaiNLP for Thai) and give "
            "--tokenized, or name a language that spaCy segments, as in --language ja, or give "
            "--examples that divide some of its sentences."
        )


def _use_leaves(
    captions: list[Sentence], gold: Path, files: Sequence[Path], source: Path | str
) -> list[Sentence]:
    leaves = list(read_sentences(gold, "tokens", "words", "multiwords"))
    if not files:
        return leaves
    if len(leaves) != len(captions):
        raise InputError(
            f"{source} has {len(leaves)} sentences, but {files[0]} has {len(captions)} captions. "
            "Give one gold sentence for each caption, in the same order."
        )
    pairs = list(zip(captions, leaves, strict=True))
    is_other = [
        _letters(c.words) not in (_letters(g.words), _letters(g.text.split())) for c, g in pairs
    ]
    differing = list(compress(range(1, len(pairs) + 1), is_other))
    summary = (
        f"{len(differing)} of the {len(leaves)} sentences in {source} differ in their words from "
        f"their captions in {files[0]} (first: {', '.join(map(str, differing[:5]))})."
    )
    if 2 * len(differing) > len(leaves):
        raise InputError(f"{summary} Put the two files in the same order.")
    if differing:
        log.warning("%s The gold words are parsed and scored.", summary)
    return [
        g._replace(comments=caption.comments, image_id=caption.image_id) for caption, g in pairs
    ]


def _letters(words: Sequence[str]) -> str:
    """Ignore how the text was cut into tokens, and its punctuation."""
    return "".join(filter(str.isalnum, fold("".join(Sentence.of(words).words))))
