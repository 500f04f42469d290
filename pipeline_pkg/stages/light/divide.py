"""Divide a large text into an even sample, which is learnt from, and shards of the rest."""

import logging
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from pipeline_pkg.artifacts.parquet import Row
from pipeline_pkg.artifacts.text import TOKENS, token_counts
from pipeline_pkg.transfer.statistics.sample import sample

log = logging.getLogger(__name__)

# A shard is parsed a row group at a time.
_GROUP_ROWS = 2000


def run(whole: Path, tokens: Path, rest: Sequence[Path], most: int) -> None:
    """The sample is numbered afresh. In `rest`, a sentence keeps its place in the whole text."""
    lengths = token_counts(whole)
    is_sampled = sample(lengths, most)
    is_sampled &= (lengths * is_sampled).cumsum() <= most
    sampled: list[Row] = []

    def others() -> Iterator[Row]:
        for row in TOKENS.rows(whole):
            if is_sampled[row["sentence"]]:
                sampled.append(row | {"sentence": len(sampled)})
            else:
                yield row

    rows, size = others(), -(-int((~is_sampled).sum()) // len(rest))
    for path in rest:
        TOKENS.write(path, rows if path == rest[-1] else islice(rows, size), _GROUP_ROWS)
    TOKENS.write(tokens, sampled)
    if not is_sampled.all():
        log.warning(
            "The text has %s tokens. The learnt cues read an even sample of %s, and the light "
            "model parses the rest. The key corpus.encoded_tokens sets that bound.",
            *(f"{lengths.sum():,}", f"{lengths[is_sampled].sum():,}"),
        )
