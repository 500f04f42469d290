"""Stage 7: train one experiment with one seed."""

import hashlib
import json
import logging
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch

from pipeline_pkg.data.artifacts import METRICS, PRETERMINALS, SITUATIONS, VECTORS
from pipeline_pkg.data.files import atomic, digest
from pipeline_pkg.data.images import read_image_vectors
from pipeline_pkg.data.kinds import LEXICALISED
from pipeline_pkg.data.scoring import score
from pipeline_pkg.data.settings import Experiment, Parsing
from pipeline_pkg.data.vectors import read_counts, read_matrix
from pipeline_pkg.data.words import Vocabulary
from pipeline_pkg.errors import InputError
from pipeline_pkg.grounding.sentence import Corpus
from pipeline_pkg.models.baseline import Baseline, Materials, make_baseline
from pipeline_pkg.models.batches import TrainingBatches
from pipeline_pkg.models.dev_sample import dev_sample
from pipeline_pkg.models.hardware import find_device, use_threads
from pipeline_pkg.models.network import Network
from pipeline_pkg.models.parser import Ensemble, LexicalisedParser, Parser, parse
from pipeline_pkg.models.resume import Resume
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
    teacher_priors: bool | None = None,
    situations: Path | None = None,
    images: Path | None = None,
    source: str = "",
    device: str = "cpu",
    threads: int = 1,
) -> None:
    """`corpus` and `dev` each name a split's tokens, concreteness and spans.

    `source` is a hash of the code, so that a run is never resumed under other code.
    """
    use_threads(threads)
    torch.manual_seed(seed)
    settings, hardware = Experiment.from_dict(experiment), find_device(device)
    parser = _new_parser(settings, Vocabulary.read(vocabulary), seed, statistics)
    tables = {"vocabulary": vocabulary, "language": language, "ratings": ratings, "dice": dice}
    tables |= {"statistics": statistics} if statistics else {}
    if not (embeddings and preterminals and parser.network is not None):
        log.info("This experiment has no grammar, so there is nothing to train")
        checkpoints.mkdir(parents=True, exist_ok=True)
        METRICS.write(metrics, [])
        save_model(model, parser, tables, code, seed)
        return

    judge = _judge(parser, Corpus(*dev), gold) if dev else None
    ids, image_vectors = _images(images, name)
    batches = _batches(Corpus(*corpus, images=ids or _framed(situations)), settings, seed)
    vectors = torch.from_numpy(read_matrix(VECTORS, embeddings, "vector"))
    centroids = torch.from_numpy(read_matrix(PRETERMINALS, preterminals, "centroid"))
    counts, network = torch.from_numpy(read_counts(vocabulary)), parser.network
    if isinstance(parser, Baseline):
        parser.start_from(Materials(vectors, centroids, counts, batches, ids, image_vectors))
    elif isinstance(network, Network):
        network.start_from(vectors, centroids, counts)
    network.to(hardware)

    inputs = [*corpus, *(dev or []), *tables.values(), embeddings, preterminals]
    inputs += [path for path in (gold, teacher, situations, images) if path]
    identity = json.dumps(
        [experiment, seed, source, teacher_priors, hardware.type, *map(digest, inputs)]
    )
    # Snakemake deletes a job's declared outputs when it starts, so this folder is not one.
    resume = Resume(
        checkpoints.with_name(f"{checkpoints.name}.unfinished"),
        hashlib.sha256(identity.encode()).hexdigest()[:16],
    )
    steps = Trainer(parser, _teacher(teacher, teacher_priors, hardware)).run(
        batches,
        judge,
        on_check=lambda step: save_weights(network, resume.folder / f"{step}.safetensors"),
        title=f"{name}/{seed}",
        resume=resume,
    )
    METRICS.write(metrics, steps)
    with atomic(checkpoints) as folder:
        shutil.copytree(resume.folder, folder, ignore=shutil.ignore_patterns("state", ".*"))
    save_model(model, parser, tables, code, seed)
    resume.discard()


def _new_parser(
    settings: Experiment, vocabulary: Vocabulary, seed: int, statistics: Path | None
) -> LexicalisedParser | Baseline:
    if settings.model.kind != LEXICALISED:
        return make_baseline(settings, vocabulary, seed)
    network = Network(settings.model, len(vocabulary)) if settings.model.grammar else None
    traits = Statistics.read(statistics) if statistics else None
    return LexicalisedParser(settings, vocabulary, network, traits)


def _teacher(folder: Path | None, priors: bool | None, device: torch.device) -> Parser | None:
    if folder is None:
        return None
    teacher = load_parser(folder, device)
    # An ensemble of one has its member's marginals, under other defaults.
    return teacher if priors is None else Ensemble([teacher], Parsing(priors=priors))


def _images(images: Path | None, name: str) -> tuple[dict[str, int], torch.Tensor]:
    if images is None:
        return {}, torch.zeros(0, 0)
    ids, vectors = read_image_vectors(images)
    if not ids:
        raise InputError(f"{name} needs images. Give --images, --features or --frames.")
    return {image: row for row, image in enumerate(ids)}, torch.from_numpy(vectors)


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


def _judge(
    parser: LexicalisedParser | Baseline, dev: Corpus, gold: Path | None
) -> Callable[[], float]:
    """Return what chooses the checkpoint: F1 when there is gold, and otherwise likelihood."""
    size = parser.experiment.training.dev_sentences
    sentences, trees = dev_sample(dev, gold, size, "Set training.select to last.")
    if gold is not None:
        return lambda: score(trees, parse(parser, sentences))["corpus_f1"]
    if type(parser).log_likelihood is Baseline.log_likelihood:
        kind = parser.experiment.model.kind
        raise InputError(f"{kind} has no likelihood to choose by. Set training.select to last.")
    return partial(parser.log_likelihood, sentences)
