"""The runs of the preset `languages`, and the stages that join their scores."""

import logging
from collections.abc import Iterator
from pathlib import Path

from pipeline_pkg.base.settings import HERE
from pipeline_pkg.config.plan import Plan
from pipeline_pkg.io.treebanks import TARGET
from pipeline_pkg.store.networks import read_adaptation
from pipeline_pkg.store.parquet import kind_of
from pipeline_pkg.store.results import LANGUAGE_SCORES, SCORES, SMALL_LANGUAGE_SCORES
from pipeline_pkg.studies.runs import Run, Scorer
from pipeline_pkg.studies.treebanks import GIVEN, large_language, small_language

log = logging.getLogger(__name__)


def large_runs(plan: Plan) -> Iterator[Run]:
    """The first experiment has every run. The others have the targets' plain ones."""
    names = plan.config.experiments
    for name, treebank in plan.corpora.items():
        is_target, inputs = treebank.role == TARGET, {"found": f"{HERE}/scores.parquet"}
        others = ["enciphered"] + ["unseen"] * (len(treebank.files) > 1)
        for condition in ["plain"] + others * is_target:
            chosen = names if is_target and condition == "plain" else names[:1]
            reader = plan.readers.of(names[0])
            readers = {"reader": f"{HERE}/artifacts/readers/{reader}"} if reader else {}
            labels = {"corpus": name, "role": treebank.role, "condition": condition}
            run = large_language(name, treebank, condition, {"experiments": chosen})
            yield run._replace(scorer=Scorer("studies.languages:label", inputs | readers, labels))


def small_runs(plan: Plan) -> Iterator[Run]:
    changes = {"experiments": plan.config.experiments[:1]}
    for name, treebank in plan.small_targets.items():
        for condition in GIVEN:
            yield small_language(name, treebank, condition, changes, plan.config.treebanks.scored)


def label(found: Path, scores: Path, reader: Path | None = None, **labels: str) -> None:
    """Say which run some scores are of, and how well the encoder knew its language."""
    known = {"familiarity": read_adaptation(reader).familiarity if reader else None}
    LANGUAGE_SCORES.write(scores, (row | labels | known for row in SCORES.rows(found)))
    log.info("%s", known)


def gather(runs: list[Path], scores: Path) -> None:
    """Join the treebanks' scores."""
    kind = LANGUAGE_SCORES if kind_of(runs[0]) == LANGUAGE_SCORES.name else SMALL_LANGUAGE_SCORES
    kind.write(scores, (row for path in runs for row in kind.rows(path)))
    log.info("Joined %d runs", len(runs))
