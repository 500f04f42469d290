"""The stage that breaks scores down, and compares systems with their controls and across seeds."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, combinations
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from pipeline_pkg.base.settings import Predicts
from pipeline_pkg.doc import Sentence
from pipeline_pkg.evaluate.bootstrap import Tallies, by_unit, differences
from pipeline_pkg.evaluate.breakdown import breakdown
from pipeline_pkg.evaluate.calibration import calibration
from pipeline_pkg.evaluate.protocols import Protocol, percentages
from pipeline_pkg.store.parquet import Row
from pipeline_pkg.store.results import COMPARISON
from pipeline_pkg.store.sentences import read_sentences

log = logging.getLogger(__name__)

_KEY = ("experiment", "split", "decoder", "priors")
_BOOTSTRAPPED = ("corpus_f1", "das")


def compare(
    runs: list[dict[str, Any]],
    systems: Mapping[str, Mapping[str, Any]],
    protocol: dict[str, Any],
    tokens: Path,
    comparison: Path,
    parses: Sequence[Path] = (),
    gold: Path | None = None,
) -> None:
    """Compare one split's runs. `systems` gives each experiment's `predicts` and `control`."""
    rules, split = Protocol(**protocol), list(read_sentences(tokens))
    whole = list(read_sentences(gold)) if gold else split
    names = [s.image_id or f"\0{s.number}" for s in rules.scored(split, whole)]
    images = np.unique(np.array(names, object), return_inverse=True)[1].tolist()
    truth = rules.scored(whole, whole) if gold else []
    seeds = defaultdict(list)
    for labels, path in zip(runs, parses, strict=True):
        seeds[tuple(labels[field] for field in _KEY)].append(path)

    results: list[Row] = []
    counted: dict[tuple[Any, ...], dict[str, Tallies]] = defaultdict(dict)
    for key, paths in seeds.items():
        predicts = systems[key[0]]["predicts"]
        found = [rules.scored(read_sentences(path), whole) for path in paths]
        rows = list(_agreement(found, rules, predicts))
        if truth:
            rows += _breakdowns(truth, found, rules, predicts)
            tallies = [
                [rules.tally(*pair, predicts) for pair in zip(truth, each, strict=True)]
                for each in found
            ]
            for measure in percentages(tallies[0]).keys() & set(_BOOTSTRAPPED):
                counted[key][measure] = np.stack([by_unit(t, images, [measure]) for t in tallies])
        results += [dict(zip(_KEY, key, strict=True)) | row for row in rows]
    for key, measures in counted.items():
        # An experiment's first run has its own decoder and priors.
        control = next((k for k in counted if k[0] == systems[key[0]]["control"] != key[0]), None)
        for measure in sorted(measures.keys() & counted[control]) if control else ():
            [(value, low, high, _)] = differences(
                measures[measure], counted[control or key][measure]
            )
            row = {"measure": "gain", "group": measure, "value": value, "low": low, "high": high}
            results.append(dict(zip(_KEY, key, strict=True)) | row | {"count": len(truth)})
    results += _breakdowns(truth, [truth], rules, "dependencies")
    COMPARISON.write(comparison, results)
    log.info("Compared %d runs on %d of %d sentences", len(parses), len(names), len(split))


def _breakdowns(
    gold: list[Sentence], seeds: list[list[Sentence]], protocol: Protocol, predicts: Predicts
) -> Iterator[Row]:
    means: dict[tuple[str, str, int], float] = defaultdict(float)
    for parses in seeds:
        for measure, group, value, count in breakdown(gold, parses, protocol, predicts):
            means[measure, group, count] += value / len(seeds)
    for part in calibration(gold * len(seeds), list(chain(*seeds)), protocol, predicts):
        means[f"{part.choices}_stated", part.name, part.size] = part.stated
        means[f"{part.choices}_right", part.name, part.size] = part.right
    for (measure, group, count), value in means.items():
        yield {"measure": measure, "group": group, "value": value, "count": count}


def _agreement(
    seeds: list[list[Sentence]], protocol: Protocol, predicts: Predicts
) -> Iterator[Row]:
    """Score each seed's parses as if another's were gold."""
    pairs = [
        percentages(protocol.tally(*pair, predicts) for pair in zip(first, second, strict=True))
        for first, second in combinations(seeds, 2)
    ]
    for measure in _BOOTSTRAPPED:
        if pairs and measure in pairs[0]:
            value = fmean(pair[measure] for pair in pairs)
            yield {"measure": "agreement", "group": measure, "value": value, "count": len(seeds[0])}
