"""Train the light model on its teacher's cues for the text."""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pipeline_pkg.artifacts.corpus import Corpus
from pipeline_pkg.artifacts.grounding import DICE, RATINGS
from pipeline_pkg.artifacts.text import LANGUAGE
from pipeline_pkg.core.hardware import find_device, use_threads
from pipeline_pkg.core.settings import Experiment
from pipeline_pkg.models.light import Model
from pipeline_pkg.models.storage import save_parser
from pipeline_pkg.transfer.distillation import distil
from pipeline_pkg.transfer.reader import Reader

log = logging.getLogger(__name__)


def run(
    name: str,
    experiment: dict[str, Any],
    seed: int,
    code: str,
    corpus: list[Path],
    vocabulary: Path,
    reader: Path,
    model: Path,
    device: str = "cpu",
    threads: int = 1,
) -> None:
    """`reader` is the teacher's, and `corpus` names the text's tokens and that reader's cues."""
    use_threads(threads)
    settings, teacher = Experiment.from_dict(experiment), Reader.load(reader)
    teacher.committee.to(find_device(device))
    sentences = list(Corpus(corpus, needs_cues=True))
    student = distil(teacher, sentences, settings.training, seed, f"{name}/{seed}")
    model.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=model.parent) as folder:
        files = {"vocabulary": vocabulary, "reader": Path(folder, "reader")}
        student.save(files["reader"])
        # It reads no lemma, rating or frame, and their tables can be larger than it is.
        for table, kind in {"language": LANGUAGE, "ratings": RATINGS, "dice": DICE}.items():
            files[table] = Path(folder, table)
            kind.write(files[table], [])
        save_parser(model, Model.new(settings, files, code, seed))
    log.info("Learnt from %d sentences", len(sentences))
