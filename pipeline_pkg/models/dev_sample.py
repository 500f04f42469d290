"""The dev sentences on which checkpoints are compared."""

from itertools import islice
from pathlib import Path

from pipeline_pkg.data.parse import GoldSentence, read_gold_sentences
from pipeline_pkg.data.scoring import is_scored
from pipeline_pkg.errors import InputError
from pipeline_pkg.grounding.sentence import Corpus, Sentence


def dev_sample(
    dev: Corpus, gold: Path | None, size: int, remedy: str
) -> tuple[list[Sentence], list[GoldSentence]]:
    """Return the first sentences of a scored length, and their gold if there is any."""
    sample = dict(islice((item for item in enumerate(dev) if is_scored(item[1].words)), size))
    if not sample:
        raise InputError(f"No dev caption has 2 to 20 words. {remedy}")
    trees = read_gold_sentences(gold) if gold else []
    return list(sample.values()), [tree for index, tree in enumerate(trees) if index in sample]
