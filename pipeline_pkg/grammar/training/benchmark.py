"""Training and parsing speed, on generated sentences shaped like MSCOCO's captions."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from time import perf_counter
from types import ModuleType
from typing import NamedTuple

import numpy as np
import torch

from pipeline_pkg.base.settings import Experiment
from pipeline_pkg.charts.lexicalised import batched, chart, reference
from pipeline_pkg.doc.sentence import Sentence
from pipeline_pkg.doc.words import Vocabulary
from pipeline_pkg.grammar.lpcfg.parser import LexicalisedPCFG
from pipeline_pkg.grammar.training.loop import Trainer

VOCABULARY_SIZE = 10_000
# Ten equal shares of the captions, by length. Every measurement takes whole rounds of them.
LENGTHS = (8, 8, 9, 9, 10, 10, 11, 11, 13, 16)
LONG = 40
# For training and for parsing. Larger ones take the reference chart gigabytes, for little speed.
BATCH_SIZES = {"usual": (32, 128), "reference": (4, 4), "long": (8, 8)}
# Gives a batch as many distinct words as one of real captions has.
ZIPF_EXPONENT = 1.1


class _Case(NamedTuple):
    experiment: Experiment
    chart: ModuleType
    lengths: Sequence[int]
    sizes: tuple[int, int]


def benchmark(
    paper: Experiment, sampled_words: int, seconds: float, device: torch.device
) -> dict[str, dict[str, float]]:
    torch.manual_seed(0)
    plain = replace(paper, model=replace(paper.model, latent_dimensions=0))
    sampled = replace(paper, training=replace(paper.training, sampled_words=sampled_words))
    usual, long = (LENGTHS, BATCH_SIZES["usual"]), ([LONG], BATCH_SIZES["long"])
    cases = {
        "compound": _Case(sampled, chart, *usual),
        "compound_exact": _Case(paper, chart, *usual),
        "plain": _Case(plain, chart, *usual),
        "batched": _Case(plain, batched, *usual),
        "reference": _Case(paper, reference, LENGTHS, BATCH_SIZES["reference"]),
        "compound_40": _Case(sampled, chart, *long),
        "plain_40": _Case(plain, chart, *long),
        "batched_40": _Case(plain, batched, *long),
    }
    return {name: _speeds(case, seconds, device) for name, case in cases.items()}


def _speeds(case: _Case, seconds: float, device: torch.device) -> dict[str, float]:
    """Time whole steps and whole parses, from words in to an update or a tree out."""
    vocabulary = Vocabulary(f"w{index}" for index in range(VOCABULARY_SIZE))
    parser = LexicalisedPCFG(case.experiment, vocabulary, 0).to(device)
    parser.chart, trainer = case.chart, Trainer(parser)
    random = np.random.default_rng(0)
    zipf = 1 / np.arange(1, len(vocabulary) + 1) ** ZIPF_EXPONENT

    def draw(size: int, length: int) -> list[Sentence]:
        ids = random.choice(len(vocabulary), (size, length), p=zipf / zipf.sum()).tolist()
        return [
            Sentence((), [vocabulary.words[i] for i in row], concreteness=[0.5] * length)
            for row in ids
        ]

    def rate(work: Callable[[list[Sentence]], object], size: int) -> float:
        work(draw(size, case.lengths[0]))  # compiles the kernels
        start = perf_counter()
        for length in case.lengths:  # grows the heap
            if perf_counter() - start < seconds:
                work(draw(size, length))
        trainer.read_back()
        sentences, elapsed = 0, 0.0
        while not sentences or elapsed < seconds:
            batches, start = [draw(size, length) for length in case.lengths], perf_counter()
            for batch in batches:
                work(batch)
            trainer.read_back()
            sentences, elapsed = sentences + size * len(batches), elapsed + perf_counter() - start
        return round(sentences / elapsed, 1)

    return {
        "train_sentences_per_second": rate(lambda batch: trainer.step(batch, 0.0), case.sizes[0]),
        "parse_sentences_per_second": rate(lambda batch: parser.parse(batch, "mbr"), case.sizes[1]),
    }
