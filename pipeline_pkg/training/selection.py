"""Choosing among checkpoints, on a sample of dev."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

from pipeline_pkg.artifacts.corpus import Corpus
from pipeline_pkg.artifacts.parses import read_gold_sentences
from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.parse import GoldSentence
from pipeline_pkg.core.sentence import Sentence
from pipeline_pkg.evaluation.scoring import is_scored, score
from pipeline_pkg.models.parser import Parser


def dev_sample(
    dev: Corpus, gold: Path | None, size: int, remedy: str
) -> tuple[list[Sentence], list[GoldSentence]]:
    """Return the first sentences of a scored length, and their gold if there is any."""
    sample = dict(islice((item for item in enumerate(dev) if is_scored(item[1].words)), size))
    if not sample:
        raise InputError(f"No dev caption has 2 to 20 words. {remedy}")
    trees = read_gold_sentences(gold) if gold else []
    return list(sample.values()), [tree for index, tree in enumerate(trees) if index in sample]


def judge(parser: Parser, dev: Corpus, gold: Path | None) -> Callable[[], float]:
    """Return what chooses the checkpoint: F1 when there is gold, and otherwise likelihood."""
    size = parser.experiment.training.dev_sentences
    sentences, trees = dev_sample(dev, gold, size, "Set training.select to last.")
    if gold is not None:
        return lambda: score(trees, parser.parse(sentences))["corpus_f1"]
    # A parser without a likelihood refuses here, before any training.
    parser.eval().log_likelihood(sentences[:1])
    return partial(parser.log_likelihood, sentences)
