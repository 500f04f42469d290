"""The stage that parses a split with a published model."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from pipeline_pkg.base.hardware import find_device, use_threads
from pipeline_pkg.base.settings import Decoder
from pipeline_pkg.base.streaming import parts
from pipeline_pkg.doc import Sentence
from pipeline_pkg.models.pipeline import Pipeline
from pipeline_pkg.store.corpus import Corpus
from pipeline_pkg.store.evidence import with_evidence
from pipeline_pkg.store.sentences import write_sentences

log = logging.getLogger(__name__)

# As Python objects, parses are large, and a part's scores are far larger.
_SORTED_TOKENS, _PARSED_TOKENS, _GROUP_ROWS = 150_000, 30_000, 2000


def parse(
    model: Path,
    corpus: list[Path],
    parses: Path,
    decoder: Decoder | None = None,
    priors: bool | None = None,
    encodings: Sequence[Path] = (),
    device: str = "cpu",
    threads: int = 1,
) -> None:
    """Parse a split with one model and one decoder."""
    use_threads(1, charts=threads)
    pipeline, is_flat = Pipeline(model, find_device(device)), Counter[bool]()
    # The morphology is added where the parses meet the user's own cells and glosses.
    pipeline.analyser = None
    if pipeline.neural:
        use_threads(threads)

    def parsed() -> Iterator[Sentence]:
        for window in parts(with_evidence(Corpus(corpus), encodings), _SORTED_TOKENS, _length):
            # A part with few lengths has few batches, and a network compiles kernels for each.
            window.sort(key=_length)
            found: list[Sentence] = []
            for part in parts(window, _PARSED_TOKENS, _length):
                found += pipeline.annotate(part, decoder, priors)
            is_flat.update(sentence.is_fallback for sentence in found)
            yield from sorted(found, key=lambda sentence: sentence.number)

    write_sentences(parses, parsed(), _GROUP_ROWS)
    log.info("Parsed %d sentences", is_flat.total())
    if is_flat[True]:
        log.warning(
            "Sentences of over %s, with a flat parse: %d", pipeline.parser.limit, is_flat[True]
        )


def _length(sentence: Sentence) -> int:
    return len(sentence.tokens)
