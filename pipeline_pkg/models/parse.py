"""The stage that parses a split with a published model."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from pipeline_pkg.base.hardware import find_device, use_threads
from pipeline_pkg.base.settings import Decoder
from pipeline_pkg.base.streaming import parts
from pipeline_pkg.doc import Sentence
from pipeline_pkg.models.pipeline import AT_ONCE, Pipeline
from pipeline_pkg.store.corpus import Corpus
from pipeline_pkg.store.evidence import with_evidence
from pipeline_pkg.store.parquet import Row
from pipeline_pkg.store.sentences import write_sentences
from pipeline_pkg.store.transfer import CUES, score_row

log = logging.getLogger(__name__)

# As Python objects, parses are large.
_GROUP_ROWS = 2000


def parse(
    model: Path,
    corpus: list[Path],
    parses: Path,
    decoder: Decoder | None = None,
    priors: bool | None = None,
    encodings: Sequence[Path] = (),
    cues: Path | None = None,
    device: str = "cpu",
    threads: int = 1,
) -> None:
    """Parse a split with one model and one decoder. `cues` gets the scores of `transfer`."""
    use_threads(1, charts=threads)
    pipeline, is_flat = Pipeline(model, find_device(device)), Counter[bool]()
    # The morphology is added where the parses meet the user's own cells and glosses.
    pipeline.analyser = None
    if pipeline.neural:
        use_threads(threads)
        pipeline.neural.keeps_scores = bool(cues)
    scored: list[Row] = []

    def parsed() -> Iterator[Sentence]:
        sentences = with_evidence(Corpus(corpus), encodings)
        for part in parts(sentences, AT_ONCE, lambda s: len(s.tokens)):
            found = pipeline.annotate(part, decoder, priors)
            is_flat.update(sentence.is_fallback for sentence in found)
            scored.extend(score_row(s.number, s.scores) for s in found if cues)
            yield from found

    write_sentences(parses, parsed(), _GROUP_ROWS)
    if cues:
        CUES.write(cues, scored)
    log.info("Parsed %d sentences", is_flat.total())
    if is_flat[True]:
        log.warning(
            "Sentences of over %s, with a flat parse: %d", pipeline.parser.limit, is_flat[True]
        )
