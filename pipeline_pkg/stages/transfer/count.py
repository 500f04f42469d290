"""Count the statistics that the learnt cues read."""

import logging
from itertools import compress
from pathlib import Path

from pipeline_pkg.artifacts.text import read_tokens, token_counts
from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.settings import MAX_TOKENS
from pipeline_pkg.transfer.statistics.counting import count
from pipeline_pkg.transfer.statistics.sample import ENOUGH_TOKENS, sample
from pipeline_pkg.transfer.statistics.tables import write_tables

log = logging.getLogger(__name__)


def run(tokens: Path, statistics: Path) -> None:
    sentences = list(compress(read_tokens(tokens), sample(token_counts(tokens))))
    size = sum(map(len, sentences))
    if not size:
        raise InputError(
            f"No sentence has {MAX_TOKENS} tokens or fewer. Give a sentence a line, or "
            "--split-sentences."
        )
    if size < ENOUGH_TOKENS:
        log.warning(
            "The text has %s tokens, which is too few to count on. About %s are enough. With "
            "less, expect weak parses unless the encoder knows the language.",
            *(f"{size:,}", f"{ENOUGH_TOKENS:,}"),
        )
    write_tables(statistics, count(sentences))
    log.info("Counted %d tokens, in %d sentences", size, len(sentences))
