"""Read and check the corrected trees."""

import logging
from collections.abc import Sequence
from pathlib import Path

from pipeline_pkg.artifacts.examples import store_examples
from pipeline_pkg.artifacts.parses import GOLD
from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.example import Example, letters
from pipeline_pkg.core.settings import SAMPLE_TOKENS
from pipeline_pkg.formats.trees.examples import read_examples

log = logging.getLogger(__name__)


def run(files: Sequence[Path], examples: Path, gold: Sequence[Path] = ()) -> None:
    """`gold` has every token of the splits that are scored."""
    found: dict[str, Example] = {}
    count = tokens = 0
    for path in files:
        before = count
        for example in read_examples(path):
            found[letters(example.tokens)] = example
            count, tokens = count + 1, tokens + len(example.tokens)
            if tokens > SAMPLE_TOKENS:
                raise InputError(
                    f"With {path}, the examples have over {SAMPLE_TOKENS:,} tokens. Give fewer."
                )
        if count == before:
            raise InputError(f"{path} has no head, tag or relation to learn from. Check the path.")
    if count > len(found):
        log.warning("%d examples give way to later ones of the same sentence.", count - len(found))
    scored = {letters(row["words"]) for path in gold for row in GOLD.rows(path, "words")}
    if shared := len(scored & found.keys()):
        log.warning("%d examples are in the gold files too, so the scores are too high.", shared)
    store_examples(examples, found.values())
    log.info("%d examples", len(found))
