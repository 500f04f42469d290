"""The stages that read trained grammars."""

import logging
from pathlib import Path
from statistics import StatisticsError, correlation, fmean
from typing import Any, cast

from pipeline_pkg.base.hardware import find_device, use_threads
from pipeline_pkg.base.settings import Parsing
from pipeline_pkg.doc import Sentence
from pipeline_pkg.evaluate.protocols import Protocol
from pipeline_pkg.grammar import ensemble
from pipeline_pkg.grammar.generative import GenerativeParser
from pipeline_pkg.grammar.storage import load_parser, save_parser
from pipeline_pkg.grammar.training.selection import dev_sample, parsed
from pipeline_pkg.store.corpus import Corpus
from pipeline_pkg.store.parquet import Row
from pipeline_pkg.store.results import AGREEMENT, SYMBOLS
from pipeline_pkg.store.weights import load_weights

log = logging.getLogger(__name__)

SENTENCES, EXAMPLES = 500, 6


def gather_members(members: list[Path], parsing: dict[str, Any], model: Path) -> None:
    """Gather trained models into one that averages their marginals."""
    save_parser(
        model, ensemble.GrammarEnsemble(list(map(load_parser, members)), Parsing(**parsing))
    )
    log.info("Members: %s", ", ".join(map(str, members)))


def choose(
    seeds: list[int],
    size: int,
    models: list[Path],
    checkpoints: list[Path],
    dev: list[Path],
    candidates: Path,
    chosen: Path,
    gold: Path | None = None,
    device: str = "cpu",
    threads: int = 1,
) -> None:
    """Choose among an experiment's seeds and checkpoints, without gold trees.

    Copy out the checkpoint that agrees most with the other seeds' models.

    `gold` only adds scores to the table, to show how well agreement tracks them.
    """
    use_threads(1, charts=threads)
    parsers = [cast(GenerativeParser, load_parser(model, find_device(device))) for model in models]
    sentences, trees = dev_sample(Corpus(dev), gold, size, "Give others, or fewer than 3 seeds.")
    finals = [parsed(parser, sentences) for parser in parsers]

    rows: list[Row] = []
    for index, parser in enumerate(parsers):
        others = finals[:index] + finals[index + 1 :]
        for path in sorted(checkpoints[index].glob("*.safetensors"), key=lambda p: int(p.stem)):
            load_weights(parser.network, path)
            found = parsed(parser, sentences)
            rows.append(
                {
                    "seed": seeds[index],
                    "step": int(path.stem),
                    "agreement": fmean(agreement(found, other) for other in others),
                    "log_likelihood": parser.log_likelihood(sentences),
                }
                | (Protocol().score(trees, found) if trees else {})
            )
    best = max(rows, key=lambda row: row["agreement"])
    AGREEMENT.write(candidates, (row | {"chosen": row is best} for row in rows))
    index = seeds.index(best["seed"])
    load_weights(parsers[index].network, checkpoints[index] / f"{best['step']}.safetensors")
    parsers[index].finish(lambda: sentences)
    save_parser(chosen, parsers[index])
    log.info("Chose seed %(seed)d at step %(step)d, with agreement %(agreement).1f", best)
    _log_correlations(rows)


def agreement(first: list[Sentence], second: list[Sentence]) -> float:
    """Return the mean of corpus F1 and DAS between two parsers' output."""
    scores = Protocol().score(first, second)
    return (scores["corpus_f1"] + scores["das"]) / 2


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


def list_symbols(model: Path, corpus: list[Path], symbols: Path) -> None:
    """List each symbol's commonest words or phrases, in a sample of the corpus."""
    use_threads(1)
    parser = load_parser(model)
    longest = parser.experiment.training.max_length
    sentences = Corpus(corpus, needs_scores=True).sample(SENTENCES, longest)
    covered = parser.phrases(sentences)
    rows = (
        {
            "symbol": label,
            "count": uses.total(),
            "examples": [t for t, _ in uses.most_common(EXAMPLES)],
        }
        for label, uses in sorted(covered.items(), key=lambda item: (item[0][0], -item[1].total()))
    )
    SYMBOLS.write(symbols, rows)
    log.info("%d symbols are used in %d captions", len(covered), len(sentences))
