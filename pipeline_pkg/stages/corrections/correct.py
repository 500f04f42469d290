"""Train a reader on the corrected trees, and complete those that are partial."""

import logging
from collections.abc import Sequence
from itertools import compress
from pathlib import Path

from pipeline_pkg.artifacts.examples import load_examples, store_examples
from pipeline_pkg.artifacts.text import read_tokens, token_counts
from pipeline_pkg.artifacts.transfer import read_encodings
from pipeline_pkg.core.hardware import find_device, use_threads
from pipeline_pkg.transfer.correction import TEXT_TOKENS, correct
from pipeline_pkg.transfer.reader import Reader
from pipeline_pkg.transfer.statistics.sample import sample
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
    lines = [tuple(own.tokens) for own in given]
    sampled = compress(read_tokens(tokens), sample(token_counts(tokens), TEXT_TOKENS))
    known = set(lines)
    text = [line for line in map(tuple, sampled) if line not in known]
    vectors = _encoded(lines + text, networks, tokens, encodings, threads) if encodings else []
    store_examples(completed, correct(networks, given, text, vectors, threads))
    networks.save(corrected)
    log.info("Learnt from %d trees, of %d tokens", len(given), sum(map(len, lines)))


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
