"""Train a reader on the corrected trees, and complete those that are partial."""

import logging
from collections.abc import Sequence
from pathlib import Path

from pipeline_pkg.artifacts.examples import load_examples, store_examples
from pipeline_pkg.artifacts.text import read_tokens
from pipeline_pkg.artifacts.transfer import read_encodings
from pipeline_pkg.core.hardware import find_device, use_threads
from pipeline_pkg.transfer.completion import complete
from pipeline_pkg.transfer.correction import correct
from pipeline_pkg.transfer.network import CONVENTIONS
from pipeline_pkg.transfer.passage import Passage
from pipeline_pkg.transfer.reader import Reader, centred
from pipeline_pkg.transfer.statistics.text import Array

log = logging.getLogger(__name__)


def run(
    examples: Path,
    reader: Path,
    tokens: Path,
    corrected: Path,
    completed: Path,
    encodings: Sequence[Path] = (),
    device: str = "cpu",
    threads: int = 1,
) -> None:
    use_threads(1)
    given, networks = load_examples(examples), Reader.load(reader)
    networks.committee.to(find_device(device))
    lines, vectors = [tuple(own.tokens) for own in given], None
    if encodings:
        vectors = centred(_encoded(lines, networks, tokens, encodings, threads), networks.centre)
    passage = Passage(networks.tables, lines, vectors, threads)
    correct(networks, given, passage, threads)
    voices = networks.committee.voices(networks.adaptation.weights)
    convention = CONVENTIONS.index(networks.adaptation.heads)
    store_examples(completed, complete(given, passage, voices, convention))
    networks.save(corrected)
    log.info("Learnt from %d trees, of %d tokens", len(given), passage.lengths.sum())


def _encoded(
    lines: list[tuple[str, ...]],
    reader: Reader,
    tokens: Path,
    encodings: Sequence[Path],
    threads: int,
) -> list[Array]:
    """Most examples are sentences of the text, so the encoder seldom has to be loaded."""
    wanted, text = set(lines), zip(read_tokens(tokens), read_encodings(encodings), strict=True)
    found = {tuple(line): own.copy() for line, own in text if len(own) and tuple(line) in wanted}
    if new := [line for line in lines if line not in found]:
        found |= zip(new, reader.encoder.encode(new, threads), strict=True)
    return [found[line] for line in lines]
