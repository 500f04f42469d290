"""Teach one network, which reads only words and statistics, what a whole parser makes of a text."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import torch

from pipeline_pkg.base.progress import Progress
from pipeline_pkg.base.settings import Training
from pipeline_pkg.doc import Sentence
from pipeline_pkg.parser.dataset import Dataset
from pipeline_pkg.parser.ensemble import STATISTICS
from pipeline_pkg.parser.interlinear.aligner import Aligner
from pipeline_pkg.parser.statistics.pruning import pruned
from pipeline_pkg.parser.training import Schedule, epoch, targets_of, train
from pipeline_pkg.parser.transfer import TransferParser

# Of a step, for as many threads
BATCHES = 2
# Past so many steps, these times the batch and the rate learn more in less time.
_LONG_STEPS, _LONG_FACTORS = 1000, (2, 5 / 3)


def distil(
    teacher: TransferParser,
    sentences: Sequence[Sentence],
    training: Training,
    seed: int,
    title: str,
) -> TransferParser:
    """Return the light parser. The sentences have the teacher's scores, with its habits."""
    torch.manual_seed(seed)
    dataset = Dataset(sentences, pruned(teacher.tables))
    start = teacher.ensemble.having([STATISTICS])[0].without(
        "gloss", "translation", "known_tags", "letters"
    )
    student = start.extended(dataset, "light")
    targets = [targets_of(student, {teacher.convention: sentence}) for sentence in sentences]
    count, length = training.epochs * len(sentences), dataset.lengths.mean()
    count = min(count, training.max_sentences or count)
    larger, faster = _LONG_FACTORS if count > _LONG_STEPS * training.batch_size else (1, 1)
    tokens, size = int(count * length), int(larger * training.batch_size * length)
    schedule = Schedule(tokens, size, faster * training.learning_rate, batches=BATCHES)
    epochs = partial(
        epoch, dataset.arrays(student.features), dataset.lengths, targets, max(size // BATCHES, 1)
    )
    with Progress(total=tokens, desc=title, unit=" tokens", mininterval=2) as bar:
        train(student, epochs, schedule, seed, on_batch=bar.update)
    changes = {
        "encoder": None,
        "weights": {STATISTICS: 1},
        "familiarity": None,
        "branching": 0,
        "roots": 0,
    }
    adaptation = replace(teacher.adaptation, **changes)  # type: ignore[arg-type]
    ensemble = teacher.ensemble.with_members([student])
    aligner = Aligner(dictionary=teacher.aligner.dictionary)
    return TransferParser(ensemble, dataset.tables, np.zeros(0, np.float32), adaptation, aligner)
