"""Minimalist Grammars, Experiment 2: learn which wh-phrases move."""

from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import fmean

from pipeline_pkg.artifacts.files import write_lines
from pipeline_pkg.artifacts.minimalist import CURVES, FIGURES, curve_of, figures_of
from pipeline_pkg.core.lexicon import Kind, Lexicon
from pipeline_pkg.formats.lexicon import lexicon_lines, read_lexicon
from pipeline_pkg.minimalist.bayes import expected_logs, train
from pipeline_pkg.minimalist.chart import Parser
from pipeline_pkg.minimalist.sampling import language

SHARE, ITERATIONS = 0.01, 10
# The example language marks its object questions, and no others, with this word.
AUXILIARY = "did"


def run(
    source: Path, lexicon: Path, seed: int, alpha: float, figures: Path, curves: Path, learnt: Path
) -> None:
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
