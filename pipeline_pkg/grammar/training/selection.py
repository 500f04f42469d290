"""Choosing among checkpoints, on a sample of dev."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from itertools import islice
from pathlib import Path

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc.sentence import Sentence
from pipeline_pkg.evaluate.protocols import Protocol
from pipeline_pkg.grammar.base import ChartParser
from pipeline_pkg.grammar.generative import GenerativeParser
from pipeline_pkg.store.corpus import Corpus
from pipeline_pkg.store.sentences import read_sentences


def dev_sample(
    dev: Corpus, gold: Path | None, size: int, remedy: str
) -> tuple[list[Sentence], list[Sentence]]:
    """Return the first sentences of a scored length, and their gold if there is any."""
    sample = dict(islice((item for item in enumerate(dev) if Protocol().is_scored(item[1])), size))
    if not sample:
        raise InputError(f"No dev caption has 2 to 20 words. {remedy}")
    trees = read_sentences(gold) if gold else []
    return list(sample.values()), [tree for index, tree in enumerate(trees) if index in sample]


def judge(parser: ChartParser, dev: Corpus, gold: Path | None) -> Callable[[], float]:
    """Return what chooses the checkpoint: F1 when there is gold, and otherwise likelihood."""
    size = parser.experiment.training.dev_sentences
    sentences, trees = dev_sample(dev, gold, size, "Set training.select to last.")
    if gold is not None:
        return lambda: Protocol().score(trees, parsed(parser, sentences))["corpus_f1"]
    if not isinstance(parser, GenerativeParser):
        kind = parser.experiment.model.kind
        raise InputError(f"{kind} has no likelihood to choose by. Set training.select to last.")
    return partial(parser.log_likelihood, sentences)


def parsed(parser: ChartParser, sentences: list[Sentence]) -> list[Sentence]:
    return parser.annotate(sentences, **asdict(parser.experiment.parsing))
