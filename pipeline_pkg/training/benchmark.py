"""Training and parsing speed, on generated sentences shaped like MSCOCO's captions."""

from collections.abc import Callable
from dataclasses import replace
from time import perf_counter

import numpy as np
import torch

from pipeline_pkg.charts import decoders
from pipeline_pkg.charts.lexicalised import batched, chart
from pipeline_pkg.core.sentence import Sentence
from pipeline_pkg.core.settings import Experiment
from pipeline_pkg.core.words import Vocabulary
from pipeline_pkg.models.lpcfg.parser import Model
from pipeline_pkg.training.loop import Trainer

VOCABULARY_SIZE = 10_000
# Ten equal shares of the captions, by length. Every measurement takes whole rounds of them.
LENGTHS = (8, 8, 9, 9, 10, 10, 11, 11, 13, 16)
BATCH_SIZE = 32
# Larger batches take the reference chart gigabytes, for little more speed.
REFERENCE_BATCH_SIZE = 4
# Gives a batch as many distinct words as one of real captions has.
ZIPF_EXPONENT = 1.1
PARSED_AT_ONCE = 128


def benchmark(
    paper: Experiment, seconds: float, device: torch.device
) -> dict[str, dict[str, float]]:
    torch.manual_seed(0)
    plain = replace(paper, model=replace(paper.model, latent_dimensions=0))
    return {
        "compound": _speeds(paper, False, seconds, device),
        "plain": _speeds(plain, False, seconds, device),
        "reference": _speeds(paper, True, seconds, device),
    }


def _speeds(
    experiment: Experiment, is_reference: bool, seconds: float, device: torch.device
) -> dict[str, float]:
    """Time whole steps and whole parses, from words in to an update or a tree out."""
    vocabulary = Vocabulary(f"w{index}" for index in range(VOCABULARY_SIZE))
    parser = Model(experiment, vocabulary, 0).to(device)
    trainer = Trainer(parser)
    parser.log_partition = (batched if is_reference else chart).log_partition

    def train(batch: list[Sentence]) -> None:
        trainer.step(batch, 0.0)

    @torch.no_grad()
    def decode(batch: list[Sentence]) -> None:
        if is_reference:
            parts = batched.part_marginals(*parser.scores(batch, 0.0)[:2])
            decoders.minimum_risk(parts.posteriors())
        else:
            parser.parse(batch, "mbr")

    sizes = [REFERENCE_BATCH_SIZE] * 2 if is_reference else [BATCH_SIZE, PARSED_AT_ONCE]
    return {
        "train_sentences_per_second": _rate(train, sizes[0], vocabulary, seconds),
        "parse_sentences_per_second": _rate(decode, sizes[1], vocabulary, seconds),
    }


def _rate(
    work: Callable[[list[Sentence]], None], size: int, vocabulary: Vocabulary, seconds: float
) -> float:
    random = np.random.default_rng(0)
    zipf = 1 / np.arange(1, len(vocabulary) + 1) ** ZIPF_EXPONENT

    def draw(length: int) -> list[Sentence]:
        ids = random.choice(len(vocabulary), (size, length), p=zipf / zipf.sum()).tolist()
        return [Sentence([vocabulary.words[i] for i in row], [0.5] * length) for row in ids]

    work(draw(LENGTHS[0]))  # compiles the kernels
    sentences, elapsed = 0, 0.0
    while not sentences or elapsed < seconds:
        for batch in map(draw, LENGTHS):
            start = perf_counter()
            work(batch)
            elapsed += perf_counter() - start
            sentences += size
    return round(sentences / elapsed, 1)
