"""The stage that trains one experiment with one seed."""

import logging
import shutil
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.files import atomic, digest, digest_of
from pipeline_pkg.base.hardware import find_device, use_threads
from pipeline_pkg.base.settings import MAX_WORDS, Experiment
from pipeline_pkg.base.validation import validate
from pipeline_pkg.grammar.base import ChartParser, Materials
from pipeline_pkg.grammar.priors.catalogue import FRAMED
from pipeline_pkg.grammar.priors.estimation import is_head_initial
from pipeline_pkg.grammar.storage import load_parser, parser_class, save_parser
from pipeline_pkg.grammar.training.batches import TrainingBatches
from pipeline_pkg.grammar.training.loop import Trainer
from pipeline_pkg.grammar.training.resume import Resume
from pipeline_pkg.grammar.training.selection import judge
from pipeline_pkg.store.corpus import Corpus
from pipeline_pkg.store.grounding import SITUATIONS
from pipeline_pkg.store.images import read_image_vectors
from pipeline_pkg.store.lexicon import PRETERMINALS, VECTORS, read_counts
from pipeline_pkg.store.results import METRICS
from pipeline_pkg.store.weights import save_weights

log = logging.getLogger(__name__)

# The grammar's rules are counted in one sentence for this many of the budget, within these bounds.
_COUNTED_SHARE, _COUNTED = 10, (200, 20_000)
# The sentences whose first and last words are compared
_EDGES = 5000


def train(
    *,
    name: str,
    experiment: dict[str, Any],
    seed: int,
    code: str,
    corpus: list[Path],
    vocabulary: Path,
    model: Path,
    metrics: Path,
    checkpoints: Path,
    unfinished: Path,
    embeddings: Path | None = None,
    preterminals: Path | None = None,
    dev: list[Path] | None = None,
    gold: Path | None = None,
    teacher: Path | None = None,
    teacher_priors: bool = True,
    situations: Path | None = None,
    images: Path | None = None,
    source: str = "",
    direction: str = "auto",
    device: str = "cpu",
    threads: int = 1,
    **files: Path,
) -> None:
    """Train a grammar. `corpus` and `dev` each name a split's tokens and what goes with them.

    `files` travel with the model. Training keeps its state in `unfinished`, which is not an output,
    as Snakemake deletes those when a job starts. With `source`, a hash of the code, it is never
    resumed under other code.
    """
    settings, hardware = validate(Experiment, experiment), find_device(device)
    use_threads(1 if settings.training.threads == "auto" else threads, charts=threads)
    torch.manual_seed(seed)
    files["vocabulary"] = vocabulary
    parser = parser_class(settings.model.kind).new(settings, files, code, seed)
    if settings.priors and not hasattr(parser, "scores"):
        raise InputError(f"{name} has priors, which only a LexicalisedPCFG takes. Remove them.")
    if not (embeddings and preterminals):
        log.info("This experiment has no grammar, so there is nothing to train")
        checkpoints.mkdir(parents=True, exist_ok=True)
        METRICS.write(metrics, [])
        save_parser(model, parser)
        return

    dev_score = judge(parser, Corpus(dev), gold) if dev else None
    rows, image_vectors = read_image_vectors(images) if images else ({}, np.zeros((0, 0)))
    if images and not rows:
        raise InputError(f"{name} needs images. Give --images, --features or --frames.")
    pool = Corpus(corpus, images=rows or _framed(situations), needs_scores=True)
    if FRAMED & settings.priors.keys() and not any(sentence.rewarded for sentence in pool):
        raise InputError(
            f"{name} rewards the spans of frames, but no caption has one. Write the same image "
            "ids in the frames and the captions."
        )
    batches = _batches(pool, settings, seed)
    materials = Materials(
        torch.from_numpy(VECTORS.matrix(embeddings, "vector")),
        torch.from_numpy(PRETERMINALS.matrix(preterminals, "centroid")),
        torch.from_numpy(read_counts(vocabulary)),
        batches.sample,
        rows,
        torch.from_numpy(image_vectors),
        partial(load_parser(teacher, hardware).marginals, priors=teacher_priors)
        if teacher
        else None,
        _lean(parser, pool, direction),
    )
    parser.start_from(materials)
    parser.to(hardware)

    inputs = [*corpus, *(dev or []), *files.values(), embeddings, preterminals]
    inputs += [path for path in (gold, teacher, situations, images) if path]
    identity = [
        experiment,
        seed,
        source,
        teacher_priors,
        materials.lean,
        hardware.type,
        *map(digest, inputs),
    ]
    resume = Resume(unfinished, digest_of(identity)[:16])
    steps = Trainer(parser).run(
        batches,
        dev_score,
        on_check=lambda step: save_weights(parser.network, resume.folder / f"{step}.safetensors"),
        title=f"{name}/{seed}",
        resume=resume,
    )
    counted = min(max(batches.sentences // _COUNTED_SHARE, _COUNTED[0]), _COUNTED[1])
    parser.finish(partial(pool.sample, counted, batches.limits[-1]))
    METRICS.write(metrics, steps)
    with atomic(checkpoints) as folder:
        shutil.copytree(resume.folder, folder, ignore=shutil.ignore_patterns("state", ".*"))
    save_parser(model, parser)
    resume.discard()


def _lean(parser: ChartParser, corpus: Corpus, direction: str) -> float:
    """Likelihood hardly tells a grammar from its mirror image, so the text's edges have to."""
    if not (amount := parser.experiment.training.lean):
        return 0
    is_initial = is_head_initial((s.words for s in corpus.sample(_EDGES, MAX_WORDS)), direction)
    return amount if is_initial else -amount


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
