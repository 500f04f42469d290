"""Stage 7: train one experiment with one seed."""

import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch

from pipeline_pkg.data.artifacts import METRICS, PRETERMINALS, SITUATIONS, VECTORS
from pipeline_pkg.data.scoring import score
from pipeline_pkg.data.settings import Experiment
from pipeline_pkg.data.vectors import read_counts, read_matrix
from pipeline_pkg.data.words import Vocabulary
from pipeline_pkg.errors import InputError
from pipeline_pkg.grounding.sentence import Corpus
from pipeline_pkg.models.batches import TrainingBatches
from pipeline_pkg.models.dev_sample import dev_sample
from pipeline_pkg.models.hardware import find_device, use_threads
from pipeline_pkg.models.network import Network
from pipeline_pkg.models.parser import LexicalisedParser, parse
from pipeline_pkg.models.storage import load_parser, save_model, save_weights
from pipeline_pkg.models.training import Trainer
from pipeline_pkg.priors.statistics import Statistics

log = logging.getLogger(__name__)


def run(
    *,
    name: str,
    experiment: dict[str, Any],
    seed: int,
    code: str,
    corpus: list[Path],
    vocabulary: Path,
    language: Path,
    ratings: Path,
    dice: Path,
    model: Path,
    metrics: Path,
    checkpoints: Path,
    embeddings: Path | None = None,
    preterminals: Path | None = None,
    statistics: Path | None = None,
    dev: list[Path] | None = None,
    gold: Path | None = None,
    teacher: Path | None = None,
    situations: Path | None = None,
    device: str = "cpu",
    threads: int = 1,
) -> None:
    """`corpus` and `dev` each name a split's tokens, concreteness and spans."""
    use_threads(threads)
    torch.manual_seed(seed)
    settings, hardware = Experiment.from_dict(experiment), find_device(device)
    parser = LexicalisedParser(settings, Vocabulary.read(vocabulary), None)
    tables = {"vocabulary": vocabulary, "language": language, "ratings": ratings, "dice": dice}
    if statistics:
        parser.statistics, tables["statistics"] = Statistics.read(statistics), statistics

    checkpoints.mkdir(parents=True, exist_ok=True)
    if embeddings and preterminals:
        parser.network = network = Network(settings.model, len(parser.vocabulary))
        network.start_from(
            torch.from_numpy(read_matrix(VECTORS, embeddings, "vector")),
            torch.from_numpy(read_matrix(PRETERMINALS, preterminals, "centroid")),
            torch.from_numpy(read_counts(vocabulary)),
        )
        network.to(hardware)
        steps = Trainer(parser, load_parser(teacher, hardware) if teacher else None).run(
            _batches(Corpus(*corpus, images=_framed(situations)), settings, seed),
            judge=_judge(parser, Corpus(*dev), gold) if dev else None,
            on_check=lambda step: save_weights(network, checkpoints / f"{step}.safetensors"),
            title=f"{name}/{seed}",
        )
        METRICS.write(metrics, steps)
    else:
        log.info("This experiment has no grammar, so there is nothing to train")
        METRICS.write(metrics, [])
    save_model(model, parser, tables, code, seed)


def _framed(situations: Path | None) -> set[str] | None:
    images = situations and {row["image_id"] for row in SITUATIONS.rows(situations, "image_id")}
    if situations and not images:
        log.warning("No training caption has a frame, so all of them are used.")
    return images or None


def _batches(corpus: Corpus, settings: Experiment, seed: int) -> TrainingBatches:
    batches = TrainingBatches(corpus, settings.training, seed)
    limit, total = batches.limits[-1], batches.lengths.total()
    usable = batches.usable(limit)
    if not usable:
        raise InputError(
            f"No training caption has from 2 to {limit} words. Check the captions, or raise "
            "training.first_max_length and training.max_length."
        )
    log.info(
        "%d of %d captions have 2 to %d words, and %d are left out. The budget is %d sentences.",
        *(usable, total, limit, total - usable, batches.sentences),
    )
    return batches


def _judge(parser: LexicalisedParser, dev: Corpus, gold: Path | None) -> Callable[[], float]:
    """Return what chooses the checkpoint: F1 when there is gold, and otherwise likelihood."""
    size = parser.experiment.training.dev_sentences
    sentences, trees = dev_sample(dev, gold, size, "Set training.select to last.")
    if gold is None:
        return partial(parser.log_likelihood, sentences)
    return lambda: score(trees, parse(parser, sentences))["corpus_f1"]
