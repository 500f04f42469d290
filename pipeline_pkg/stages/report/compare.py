"""Stage 9: break the scores down, and compare systems with their controls and across seeds."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, combinations, compress
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from pipeline_pkg.artifacts.parquet import Row
from pipeline_pkg.artifacts.parses import read_gold_sentences, read_parses
from pipeline_pkg.artifacts.results import COMPARISON
from pipeline_pkg.artifacts.text import TOKENS
from pipeline_pkg.core.parse import ROOT, GoldSentence, Parse
from pipeline_pkg.core.settings import Predicts
from pipeline_pkg.evaluation.breakdown import Tallies, breakdown, paired_interval, tallies
from pipeline_pkg.evaluation.calibration import calibration
from pipeline_pkg.evaluation.scoring import is_scored, score

log = logging.getLogger(__name__)

_KEY = ("experiment", "split", "decoder", "priors")
_BOOTSTRAPPED = ("corpus_f1", "das")


def run(
    runs: list[dict[str, Any]],
    systems: Mapping[str, Mapping[str, Any]],
    tokens: Path,
    comparison: Path,
    parses: Sequence[Path] = (),
    gold: Path | None = None,
) -> None:
    """Compare one split's runs. `systems` gives each experiment's `predicts` and `control`."""
    rows = list(TOKENS.rows(tokens, "sentence", "image_id", "words"))
    kept = [is_scored(row["words"]) for row in rows]
    names = [row["image_id"] or f"\0{row['sentence']}" for row in compress(rows, kept)]
    images = np.unique(np.array(names, object), return_inverse=True)[1].tolist()
    whole = read_gold_sentences(gold) if gold else []
    truth = list(compress(whole, kept))
    seeds = defaultdict(list)
    for labels, path in zip(runs, parses, strict=True):
        seeds[tuple(labels[field] for field in _KEY)].append(path)

    results: list[Row] = []
    counted: dict[tuple[Any, ...], dict[str, Tallies]] = {}
    for key, paths in seeds.items():
        predicts = systems[key[0]]["predicts"]
        every = list(map(read_parses, paths))
        found, own = [list(compress(each, kept)) for each in every], []
        if any(kept):
            own += [*_agreement(found, predicts), *_breakdowns(truth, found, predicts)]
        if whole:
            own += _calibration(whole, every, predicts)
        results += [dict(zip(_KEY, key, strict=True)) | row for row in own]
        counted[key] = {
            measure: np.stack([tallies(truth, each, images, measure) for each in found])
            for measure in (score(truth[:1], found[0][:1], predicts) if truth else ())
            if measure in _BOOTSTRAPPED
        }
    for key, measures in counted.items():
        # An experiment's first run has its own decoder and priors.
        control = next((k for k in counted if k[0] == systems[key[0]]["control"] != key[0]), None)
        for measure in sorted(measures.keys() & counted[control]) if control else ():
            value, low, high = paired_interval(measures[measure], counted[control or key][measure])
            row = {"measure": "gain", "group": measure, "value": value, "low": low, "high": high}
            results.append(dict(zip(_KEY, key, strict=True)) | row | {"count": len(truth)})
    if truth and all(sentence.heads and ROOT in sentence.heads for sentence in truth):
        perfect = [Parse([], sentence.heads or []) for sentence in truth]
        results += _breakdowns(truth, [perfect], "dependencies")
    COMPARISON.write(comparison, results)
    log.info("Compared %d runs on %d of %d sentences", len(parses), sum(kept), len(kept))


def _breakdowns(
    gold: list[GoldSentence], seeds: list[list[Parse]], predicts: Predicts
) -> Iterator[Row]:
    means: dict[tuple[str, str, int], float] = defaultdict(float)
    for parses in seeds if gold else []:
        for measure, group, value, count in breakdown(gold, parses, predicts):
            means[measure, group, count] += value / len(seeds)
    for (measure, group, count), value in means.items():
        yield {"measure": measure, "group": group, "value": value, "count": count}


def _calibration(
    gold: list[GoldSentence], seeds: list[list[Parse]], predicts: Predicts
) -> Iterator[Row]:
    for own in calibration(gold * len(seeds), list(chain(*seeds)), predicts):
        for name, value in {"stated": own.stated, "right": own.right}.items():
            measure = f"{own.choices}_{name}"
            yield {"measure": measure, "group": own.name, "value": value, "count": own.size}


def _agreement(seeds: list[list[Parse]], predicts: Predicts) -> Iterator[Row]:
    """Score each seed's parses as if another's were gold."""
    pairs = [
        score([GoldSentence([""] * len(p.heads), p.constituents, p.heads) for p in a], b, predicts)
        for a, b in combinations(seeds, 2)
    ]
    for measure in _BOOTSTRAPPED:
        if pairs and measure in pairs[0]:
            value = fmean(pair[measure] for pair in pairs)
            yield {"measure": "agreement", "group": measure, "value": value, "count": len(seeds[0])}
