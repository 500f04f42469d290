"""The stage that counts a text's statistics."""

import logging
from itertools import compress
from pathlib import Path

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.settings import MAX_TOKENS
from pipeline_pkg.doc.words import in_sentence_case
from pipeline_pkg.parser.statistics.counting import count
from pipeline_pkg.parser.statistics.pruning import sorted_by_count
from pipeline_pkg.parser.statistics.sample import ENOUGH_TOKENS, sample
from pipeline_pkg.parser.statistics.tables import write_tables
from pipeline_pkg.store.corpus import Corpus
from pipeline_pkg.store.sentences import lengths_in

log = logging.getLogger(__name__)


def count_text(tokens: Path, statistics: Path) -> None:
    """Count the statistics that the networks read."""
    lines = [
        in_sentence_case(s.forms) for s in compress(Corpus([tokens]), sample(lengths_in(tokens)))
    ]
    if not (size := sum(map(len, lines))):
        raise InputError(
            f"No sentence has {MAX_TOKENS} tokens or fewer. Give a sentence a line, or "
            "--split-sentences."
        )
    if size < ENOUGH_TOKENS:
        log.warning(
            "The text has %s tokens, which is too few to count on. About %s are enough. With "
            "less, expect weak parses, unless the encoder knows the language or the text has "
            "translations or glosses.",
            *(f"{size:,}", f"{ENOUGH_TOKENS:,}"),
        )
    write_tables(statistics, sorted_by_count(count(lines)))
    log.info("Counted %d tokens, in %d sentences", size, len(lines))
