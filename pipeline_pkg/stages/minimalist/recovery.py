"""Minimalist Grammars, Experiment 1: recover a grammar's probabilities from its sentences."""

from itertools import islice
from pathlib import Path

import numpy as np
from scipy.special import rel_entr, softmax

from pipeline_pkg.artifacts.files import write_lines
from pipeline_pkg.artifacts.minimalist import CURVES, FIGURES, curve_of, figures_of
from pipeline_pkg.core.lexicon import Lexicon, Values
from pipeline_pkg.formats.lexicon import lexicon_lines, read_lexicon
from pipeline_pkg.minimalist.bayes import train
from pipeline_pkg.minimalist.chart import Parser
from pipeline_pkg.minimalist.derivation import derive
from pipeline_pkg.minimalist.sampling import samples

TRAINING_SENTENCES, FRESH_SENTENCES, ITERATIONS = 1000, 135, 10


def run(lexicon: Path, seed: int, alpha: float, figures: Path, curves: Path, learnt: Path) -> None:
    truth = read_lexicon(lexicon)
    parser, stream = Parser(truth), (tuple(derive(d).words) for d in samples(truth, seed))
    corpus = [parser.parse(words) for words in islice(stream, TRAINING_SENTENCES)]
    distinct: dict[tuple[str, ...], None] = {}
    while len(distinct) < FRESH_SENTENCES:
        distinct[next(stream)] = None
    fresh = list(map(parser.parse, distinct))
    posterior, bounds = train(truth, corpus, alpha, ITERATIONS)

    def distribution(grammar: Lexicon) -> Values:
        weights = grammar.log_probabilities().tolist()
        return softmax([forest.inside(weights)[-1] for forest in fresh])

    order = np.argsort(-distribution(truth), kind="stable")
    grammars = {
        "true": truth,
        "prior": Lexicon(truth.items, np.ones(len(truth.items))),
        "learnt": posterior,
    }
    found = {name: distribution(grammar)[order] for name, grammar in grammars.items()}
    rows, points = [], curve_of(1, "learnt", "bound", bounds)
    for name, values in found.items():
        points += curve_of(1, name, "probability", dict(enumerate(values, 1)))
        if name != "true":
            # Sentences stand one unit apart, in order of their true probability.
            distance = np.abs(np.cumsum(found["true"] - values)).sum()
            kl = rel_entr(found["true"], values).sum()
            rows += figures_of(1, name, kl=kl, earth_movers_distance=distance)
    FIGURES.write(figures, rows)
    CURVES.write(curves, points)
    write_lines(learnt, lexicon_lines(posterior))
