"""The stages that fit the parser to a text, without a tree of it."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Literal

from pipeline_pkg.base.hardware import find_device, use_threads
from pipeline_pkg.base.settings import Heads
from pipeline_pkg.base.streaming import parts
from pipeline_pkg.doc import Sentence
from pipeline_pkg.parser.adaptation import adapt
from pipeline_pkg.parser.ensemble import Ensemble
from pipeline_pkg.parser.interlinear.aligner import Aligner
from pipeline_pkg.parser.statistics.ratings import with_ratings
from pipeline_pkg.parser.statistics.sample import sample, to_read
from pipeline_pkg.parser.statistics.tables import read_tables
from pipeline_pkg.parser.transfer import TransferParser
from pipeline_pkg.store.corpus import Corpus
from pipeline_pkg.store.evidence import with_evidence
from pipeline_pkg.store.sentences import lengths_in
from pipeline_pkg.store.transfer import CUES, score_row

log = logging.getLogger(__name__)

# Enough tokens at a time for sentences of like lengths to fill batches
_SCORED_TOKENS = 40_000


def adapt_to_text(
    corpus: list[Path],
    statistics: Path,
    networks: Path,
    reader: Path,
    heads: Heads,
    rounds: int,
    encodings: Sequence[Path] = (),
    aligner: Path | None = None,
    captions: bool = False,
    precision: Literal["auto", "float32"] = "auto",
    device: str = "cpu",
    threads: int = 1,
) -> None:
    """Weigh the networks' views and self-train. `corpus` has the tokens and any concreteness."""
    use_threads(1)
    ensemble, tables = Ensemble.load(networks).to(find_device(device)), read_tables(statistics)
    sentences = list(
        compress(with_evidence(Corpus(corpus), encodings), sample(lengths_in(corpus[0])))
    )
    if captions and corpus[1:]:
        tables = with_ratings(tables, [s.forms for s in sentences], list(map(_by_token, sentences)))
    parser = adapt(ensemble, tables, sentences, heads, rounds, threads, captions)
    parser.adaptation = replace(parser.adaptation, precision=precision)
    parser.aligner = Aligner.load(aligner) if aligner else Aligner()
    parser.save(reader)
    log.info("%s", parser.adaptation)


def score_split(
    tokens: Path,
    reader: Path,
    cues: Path,
    encodings: Sequence[Path] = (),
    whole: bool = True,
    device: str = "cpu",
    threads: int = 1,
) -> None:
    """Keep the parser's scores for a split, which a grammar or the light model learns from."""
    use_threads(1)
    parser = replace(TransferParser.load(reader, find_device(device)), threads=threads)
    pairs = zip(
        with_evidence(Corpus([tokens]), encodings), to_read(lengths_in(tokens), whole), strict=True
    )
    sentences = (
        sentence if is_read else Sentence(number=sentence.number) for sentence, is_read in pairs
    )
    scored = (
        s
        for part in parts(sentences, _SCORED_TOKENS, lambda s: len(s.tokens))
        for s in parser.score(part)
    )
    CUES.write(cues, (score_row(sentence.number, sentence.scores) for sentence in scored))
    log.info("%s", parser.adaptation)


def _by_token(sentence: Sentence) -> list[float]:
    known = dict(zip(sentence.words, sentence.concreteness, strict=True))
    return [known.get(form, 0.0) for form in sentence.forms]
