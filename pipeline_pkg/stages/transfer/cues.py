"""Score each sentence of a split with the adapted networks."""

import logging
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from pipeline_pkg.artifacts.parquet import Row
from pipeline_pkg.artifacts.text import TOKENS, token_counts
from pipeline_pkg.artifacts.transfer import CUES, cue_row, read_encodings
from pipeline_pkg.core.hardware import find_device, use_threads
from pipeline_pkg.core.sentence import Sentence
from pipeline_pkg.transfer.reader import Reader
from pipeline_pkg.transfer.statistics.sample import to_read

log = logging.getLogger(__name__)

# Enough to fill batches of each length
_CHUNK = 2500


def run(
    tokens: Path,
    reader: Path,
    cues: Path,
    encodings: Sequence[Path] = (),
    whole: bool = True,
    device: str = "cpu",
    threads: int = 1,
) -> None:
    use_threads(1)
    networks = Reader.load(reader)
    networks.committee.to(find_device(device))
    lines, vectors = TOKENS.rows(tokens, "sentence", "words", "tokens"), read_encodings(encodings)
    is_read = to_read(token_counts(tokens), whole)
    size = _CHUNK * max(len(is_read) // max(is_read.sum(), 1), 1)

    def rows() -> Iterator[Row]:
        while chunk := list(islice(lines, size)):
            sentences = [
                Sentence(row["words"] if is_read[row["sentence"]] else [], (), tokens=row["tokens"])
                for row in chunk
            ]
            found = networks.read(sentences, list(islice(vectors, len(chunk))), threads)
            yield from map(cue_row, (row["sentence"] for row in chunk), found)

    CUES.write(cues, rows())
    log.info("%s", networks.adaptation)
