"""Minimalist Grammars, Experiment 4: how much the best few items of each category can parse."""

from pathlib import Path
from statistics import fmean

from pipeline_pkg.artifacts.minimalist import CURVES, FIGURES, curve_of, figures_of
from pipeline_pkg.minimalist.automata import Automata
from pipeline_pkg.minimalist.bayes import expected_logs
from pipeline_pkg.minimalist.treebank import depth, learn, read_trees, top_ranked

RANKS = (5, 10, 20, 30, 50, 100, 200, 500)


def run(alpha: float, train: Path, test: Path, figures: Path, curves: Path) -> None:
    training, sentences = read_trees(train), read_trees(test)
    rows, points = [], []
    for hypothesis in ("np", "dp"):
        lexicon, _ = learn(training, hypothesis, alpha)
        weights = expected_logs(lexicon)
        for rank in RANKS:
            kept = top_ranked(lexicon, rank)
            parser = Automata([lexicon.items[i] for i in kept], weights[kept], lexicon.start)
            depths = [depth(found[1]) for tree in sentences if (found := parser.best(tree.tags))]
            metrics: dict[str, float] = {"parsed": len(depths), "items": len(kept)}
            metrics |= {"depth": fmean(depths)} if depths else {}
            rows += figures_of(4, f"{hypothesis}_k{rank}", **metrics)
            for metric, value in metrics.items():
                points += curve_of(4, hypothesis, metric, {rank: value})
    FIGURES.write(figures, rows)
    CURVES.write(curves, points)
