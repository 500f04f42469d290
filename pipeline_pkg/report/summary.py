"""The few lines that a run ends with: scores, what was left out, and how much is grounded."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pyarrow.compute as pc

from pipeline_pkg.base.settings import NO_TREE, Training
from pipeline_pkg.parser.statistics.sample import to_read
from pipeline_pkg.report.accuracy import measures, results
from pipeline_pkg.report.language import expected_accuracy
from pipeline_pkg.report.progress import estimates, rounds
from pipeline_pkg.report.study import Sizes, Study
from pipeline_pkg.report.tables import Table
from pipeline_pkg.report.translations import coverage
from pipeline_pkg.store.grounding import CONCRETENESS


def summarise(study: Study) -> Iterator[str]:
    for split in study.splits:
        yield from _scores(study, split)
    if not study.scores.empty:
        yield study.protocol.describe()
    elif study.splits:
        yield "No split has gold files, so nothing was scored."
    yield from coverage(study)
    drafters = [name for name in study.systems if study.is_text and f"text/{name}" in study.files]
    # The user's own trees tell more than other languages do.
    for name in () if rounds(study) else drafters[:1]:
        yield from expected_accuracy(study, name)
    yield from estimates(study)
    sizes = study.sizes("train")
    yield from _left_out(study, sizes)
    if not study.is_text or "concreteness/train" in study.files:
        yield _coverage(study, sizes)


def _scores(study: Study, split: str) -> Iterator[str]:
    found = [row for row in results(study, split) if row.name != "best_binary" or row.is_run]
    if not found:
        return
    names = [measures(study)[m].lower() if m == "uas" else m for m in measures(study)]
    table = Table("", "", ["experiment", *names], [[row.label, *row.scores] for row in found])
    seeds = ", ".join(map(str, study.seeds))
    spread = "mean ± s.d. of seeds" if len(study.seeds) > 1 else "with seed"
    yield f"Scores on {split}, {spread} {seeds}:"
    header, *lines = table.filled().plain()
    yield f"  {header}"
    seen, is_mixed = None, any(row.seen != NO_TREE for row in found)
    for row, line in zip(found, lines, strict=True):
        if is_mixed and row.seen != seen:
            yield f"Has seen {(seen := row.seen)}:"
        yield f"  {line}"
    gold = study.gold[split]
    if left := sum(not study.protocol.is_scored(sentence) for sentence in gold):
        yield f"{left:,} of the {len(gold):,} {split} sentences are not scored, for their length."


def _left_out(study: Study, sizes: Sizes) -> Iterator[str]:
    alike = defaultdict(list)
    for name, system in study.systems.items():
        if f"metrics/{name}/{study.seeds[0]}" in study.files:
            alike[_reasons(study, system, sizes)].append(name)
    for reasons, names in alike.items():
        who = f" for {', '.join(names)}" * (len(alike) > 1)
        yield f"Of {len(sizes.words):,} sentences, training{who} left out {reasons}."


def _reasons(study: Study, system: Mapping[str, Any], sizes: Sizes) -> str:
    training = system["training"]
    limit = Training(**training).length_limit(training["epochs"] - 1)
    tests = {
        "with under 2 words": sizes.words >= 2,
        f"with over {limit} words": sizes.words <= limit,
    }
    if training["captions"] == "framed" and sizes.is_framed.any():
        tests["without a frame"] = sizes.is_framed
    elif system["model"]["images"]:
        tests["without an image"] = sizes.has_image
    if "transfer" in system:
        tests["that the parser did not read"] = to_read(sizes.tokens, study.is_text)
    kept, counts = np.ones(len(sizes.words), bool), {}
    for reason, passes in tests.items():
        counts[reason] = int((kept & ~passes).sum())
        kept &= passes
    if budget := training["max_sentences"]:
        counts["past training.max_sentences"] = max(int(kept.sum()) - budget, 0)
    return ", ".join(f"{count:,} {reason}" for reason, count in counts.items() if count) or "none"


def _coverage(study: Study, sizes: Sizes) -> str:
    path = study.files.get("concreteness/train")
    batches = CONCRETENESS.open(path).iter_batches(columns=["rated"]) if path else []
    rated = sum(pc.sum(pc.list_flatten(batch["rated"])).as_py() or 0 for batch in batches)
    if not rated and not sizes.is_framed.any():
        return "There are no ratings and no frames."
    return (
        f"Ratings cover {rated / sizes.words.sum():.1%} of the training words, and frames "
        f"{sizes.is_framed.mean():.1%} of the sentences."
    )
