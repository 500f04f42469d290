"""The stage that parses a text's translations and glosses, and aligns them with its words."""

import logging
from collections.abc import Iterator, Sequence
from itertools import compress
from pathlib import Path

import numpy as np

from pipeline_pkg.alignment.affinity import count_pieces
from pipeline_pkg.alignment.links import soft_links
from pipeline_pkg.alignment.mismatch import mismatched
from pipeline_pkg.base.hardware import find_device, use_threads
from pipeline_pkg.base.settings import MAX_TOKENS
from pipeline_pkg.base.streaming import parts
from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.evidence import TRANSLATION, Evidence
from pipeline_pkg.parser.dataset import mean_encoding
from pipeline_pkg.parser.encoder import TextEncoder
from pipeline_pkg.parser.ensemble import Ensemble
from pipeline_pkg.parser.interlinear.aligner import Aligner, is_interlinear, translation_of
from pipeline_pkg.parser.memo import RememberingEncoder
from pipeline_pkg.parser.statistics.sample import sample
from pipeline_pkg.parser.statistics.tables import read_tables
from pipeline_pkg.parser.statistics.text import Array
from pipeline_pkg.store.evidence import LINKS, evidence_row, read_stored_dictionary, with_evidence
from pipeline_pkg.store.parquet import Row
from pipeline_pkg.store.sentences import lengths_in, read_sentences
from pipeline_pkg.store.transfer import ENCODED_ROWS

log = logging.getLogger(__name__)

_ALIGNED_TOKENS = 20_000
# A weaker link is not listed, though the parser reads it.
_LISTED = 0.2


def align_translations(
    tokens: Path,
    statistics: Path,
    networks: Path,
    links: Path,
    aligner: Path,
    encodings: Sequence[Path] = (),
    dictionary: Path | None = None,
    encoder: str | Path | None = None,
    reads_tags: bool = True,
    precision: str = "auto",
    memo: Path | None = None,
    device: str = "cpu",
    threads: int = 1,
) -> None:
    """Keep each sentence's evidence, and what new sentences need to get theirs.

    `reads_tags` is false in a run that is scored, whose text may have gold tags.
    """
    use_threads(1)
    found = Aligner(dictionary=read_stored_dictionary(dictionary))
    translator = Ensemble.load(networks).to(find_device(device)).translator
    sentences = with_evidence(read_sentences(tokens), encodings)
    given = (found.look_up(sentence, reads_tags) for sentence in sentences)
    has_any = any(is_interlinear(found.look_up(sentence)) for sentence in read_sentences(tokens))
    if has_any and not (encoder and translator):
        log.warning("Translations and glosses are kept, but they are not read without the encoder.")

    def aligned() -> Iterator[Sentence]:
        if not (has_any and encoder and translator):
            yield from given
            return
        model, tables = (
            RememberingEncoder(str(encoder), translator.centres.device, precision, memo),
            read_tables(statistics),
        )
        is_sampled = sample(lengths_in(tokens))
        centre = mean_encoding(
            compress(with_evidence(read_sentences(tokens, "tokens"), encodings), is_sampled)
        )
        doubted = _count(found, tokens, model, is_sampled)
        for part in parts(given, _ALIGNED_TOKENS, lambda s: len(s.tokens)):
            read = [
                s.without_comments(TRANSLATION) if s.number in doubted else s
                for s in part
                if _is_read(s)
            ]
            encoded = found.encode(read, model, threads=threads)
            found.centre_on(encoded, translator)
            done = iter(found.align(read, encoded, translator, tables, centre))
            yield from (next(done) if _is_read(s) else s for s in part)
        model.keep()

    LINKS.write(links, map(_row, aligned()), ENCODED_ROWS)
    found.save(aligner)
    log.info("%d pairs of a piece of a word and a translation's word", len(found.dice))


def _count(aligner: Aligner, tokens: Path, encoder: TextEncoder, is_sampled: Array) -> set[int]:
    """Count Dice scores, and return the sentences whose translations do not match them."""
    pairs = {
        sentence.number: (sentence.forms, words)
        for sentence in filter(_is_read, read_sentences(tokens))
        if (words := translation_of(sentence, encoder))
    }
    doubted = set(compress(pairs, mismatched(list(pairs.values()))))
    aligner.dice = count_pieces(
        pair for at, pair in pairs.items() if is_sampled[at] and at not in doubted
    )
    if doubted:
        log.warning(
            "The translations do not match their sentences: %s of %s, from about sentence %s on. "
            "Those are kept, but not read. Check that each stands beside its own sentence.",
            *(f"{len(doubted):,}", f"{len(pairs):,}", f"{min(doubted) + 1:,}"),
        )
    return doubted


def _is_read(sentence: Sentence) -> bool:
    return bool(sentence.words) and len(sentence.tokens) <= MAX_TOKENS


def _row(sentence: Sentence) -> Row:
    weights = soft_links(sentence)
    listed = []
    if weights is not None:
        listed = [
            {"token": token, "word": word, "weight": weights[token, word].item()}
            for token, word in np.argwhere(weights >= _LISTED).tolist()
        ]
    return {"sentence": sentence.number, "tokens": sentence.forms, "links": listed} | evidence_row(
        sentence.evidence or Evidence()
    )
