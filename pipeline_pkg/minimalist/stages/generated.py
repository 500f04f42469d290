"""Experiments 1 and 2 of Bruno et al. (2018), on generated sentences."""

from collections import defaultdict
from itertools import islice
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np
from scipy.special import rel_entr, softmax

from pipeline_pkg.base.files import write_lines
from pipeline_pkg.doc.lexicon import Kind, Lexicon, Values
from pipeline_pkg.io.lexicon import lexicon_lines, read_lexicon
from pipeline_pkg.minimalist.bayes import expected_logs, train
from pipeline_pkg.minimalist.chart import Parser
from pipeline_pkg.minimalist.derivation import derive
from pipeline_pkg.minimalist.sampling import language, samples
from pipeline_pkg.store.minimalist import CURVES, FIGURES, curve_of, figures_of

TRAINING_SENTENCES, FRESH_SENTENCES, ITERATIONS = 1000, 135, 10
SHARE, ITERATIONS = 0.01, 10
# The example language marks its object questions, and no others, with this word.
AUXILIARY = "did"


def recovery(
    lexicon: Path, seed: int, alpha: float, figures: Path, curves: Path, learnt: Path
) -> None:
    """Minimalist Grammars, Experiment 1: recover a grammar's probabilities from its sentences."""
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


def movement(
    source: Path, lexicon: Path, seed: int, alpha: float, figures: Path, curves: Path, learnt: Path
) -> None:
    """Minimalist Grammars, Experiment 2: learn which wh-phrases move."""
    sentences, learner = language(read_lexicon(source)), read_lexicon(lexicon)
    parser, seen = Parser(learner), Random(seed).sample(sentences, int(SHARE * len(sentences)))
    posterior, bounds = train(learner, list(map(parser.parse, seen)), alpha, ITERATIONS)

    movers = {index: item for index, item in enumerate(learner.items) if item.names(Kind.LICENSEE)}
    wh_words, questions = {item.word for item in movers.values()}, defaultdict(list)
    for words in sentences:
        if words[0] in wh_words:
            questions["wh_object" if AUXILIARY in words else "wh_subject"].append(
                parser.parse(words)
            )

    rows = figures_of(2, "language", sentences=len(sentences), training_sentences=len(seen))
    prior = Lexicon(learner.items, 0 * learner.weights + alpha)
    for name, forests in sorted(questions.items()):
        for metric, grammar in {"movement_posterior": posterior, "movement_before": prior}.items():
            weights = expected_logs(grammar).tolist()
            uses = (forest.expected_counts(weights)[1] for forest in forests)
            share = fmean(sum(counts.get(index, 0) for index in movers) for counts in uses)
            rows += figures_of(2, name, **{metric: share})
    FIGURES.write(figures, rows)
    CURVES.write(curves, curve_of(2, "learnt", "bound", bounds))
    write_lines(learnt, lexicon_lines(posterior))
