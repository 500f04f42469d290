"""Choose among an experiment's seeds and checkpoints, without gold trees."""

import logging
from pathlib import Path
from statistics import StatisticsError, correlation, fmean

from pipeline_pkg.artifacts.corpus import Corpus
from pipeline_pkg.artifacts.parquet import Row
from pipeline_pkg.artifacts.results import AGREEMENT
from pipeline_pkg.artifacts.weights import load_weights
from pipeline_pkg.core.hardware import find_device, use_threads
from pipeline_pkg.evaluation.scoring import agreement, score
from pipeline_pkg.models.storage import load_parser, save_parser
from pipeline_pkg.training.selection import dev_sample

log = logging.getLogger(__name__)


def run(
    seeds: list[int],
    models: list[Path],
    checkpoints: list[Path],
    dev: list[Path],
    candidates: Path,
    chosen: Path,
    gold: Path | None = None,
    device: str = "cpu",
    threads: int = 1,
) -> None:
    """Copy out the checkpoint that agrees most with the other seeds' models.

    `gold` only adds scores to the table, to show how well agreement tracks them.
    """
    use_threads(1, charts=threads)
    parsers = [load_parser(model, find_device(device)) for model in models]
    size = parsers[0].experiment.training.dev_sentences
    sentences, trees = dev_sample(Corpus(dev), gold, size, "Give others, or fewer than 3 seeds.")
    finals = [parser.parse(sentences) for parser in parsers]

    rows: list[Row] = []
    for index, parser in enumerate(parsers):
        others = finals[:index] + finals[index + 1 :]
        for path in sorted(checkpoints[index].glob("*.safetensors"), key=lambda p: int(p.stem)):
            load_weights(parser.network, path)
            found = parser.parse(sentences)
            rows.append(
                {
                    "seed": seeds[index],
                    "step": int(path.stem),
                    "agreement": fmean(agreement(found, other) for other in others),
                    "log_likelihood": parser.log_likelihood(sentences),
                }
                | (score(trees, found) if trees else {})
            )
    best = max(rows, key=lambda row: row["agreement"])
    AGREEMENT.write(candidates, (row | {"chosen": row is best} for row in rows))
    index = seeds.index(best["seed"])
    load_weights(parsers[index].network, checkpoints[index] / f"{best['step']}.safetensors")
    parsers[index].finish(lambda: sentences)
    save_parser(chosen, parsers[index])
    log.info("Chose seed %(seed)d at step %(step)d, with agreement %(agreement).1f", best)
    _log_correlations(rows)


def _log_correlations(rows: list[Row]) -> None:
    for measure in sorted({"corpus_f1", "das"} & rows[0].keys()):
        for criterion in ("agreement", "log_likelihood"):
            try:
                value = correlation([r[criterion] for r in rows], [r[measure] for r in rows])
            except StatisticsError:
                continue
            log.info(
                "Pearson's r of %s with %s: %.2f, n = %d", criterion, measure, value, len(rows)
            )
