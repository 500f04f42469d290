"""Experiments 3 and 4 of Bruno et al. (2018), on a treebank."""

import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean

import numpy as np

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.files import write_lines
from pipeline_pkg.doc.lexicon import Lexicon
from pipeline_pkg.io.conllu import read_treebank
from pipeline_pkg.io.lexicon import lexicon_lines, read_lexicon
from pipeline_pkg.io.text import UTF_8, decoding_as
from pipeline_pkg.minimalist.automata import Automata
from pipeline_pkg.minimalist.bayes import expected_logs
from pipeline_pkg.minimalist.chart import MAX_WORDS
from pipeline_pkg.minimalist.derivation import derive
from pipeline_pkg.minimalist.parsing import SentenceParser
from pipeline_pkg.minimalist.refined import Refined
from pipeline_pkg.minimalist.treebank import Tree, depth, learn, projective, top_ranked, trees_of
from pipeline_pkg.minimalist.worded import commented_lines, propose, weighed
from pipeline_pkg.store.minimalist import CURVES, FIGURES, curve_of, figures_of
from pipeline_pkg.store.parquet import Row
from pipeline_pkg.store.sentences import read_sentences, write_sentences

log = logging.getLogger(__name__)

OVER_WORDS = ("refined_words", "from_text")
RANKS = (5, 10, 20, 30, 50, 100, 200, 500)


def read_split(conllu: Path, trees: Path) -> None:
    """Read a split of the treebank for the Minimalist Grammar experiments. Punctuation stays.

    Leave out sentences with multiword tokens, which gives the poster's counts on ParTUT.
    """
    found = list(read_treebank(conllu))
    sentences, total = [sentence for sentence in found if not sentence.multiwords], len(found)
    if not sentences:
        raise InputError(f"{conllu} has no sentence without multiword tokens. Check the path.")
    for sentence in sentences:
        if len(sentence.tokens) > MAX_WORDS:
            raise InputError.at(
                conllu, sentence.line, f"the sentence is over {MAX_WORDS} words. Remove it."
            )
    write_sentences(trees, sentences)
    log.log(
        logging.WARNING if len(sentences) < total else logging.INFO,
        "%d of the %d sentences in %s have multiword tokens, and are left out.",
        *(total - len(sentences), total, conllu),
    )


def dependencies(
    grammar: str,
    alpha: float,
    train: Path,
    dev: Path,
    test: Path,
    figures: Path,
    curves: Path,
    learnt: Path,
    given: Path | None = None,
) -> None:
    """Minimalist Grammars, Experiment 3: recover dependencies. All but `from_text` are supervised.

    `grammar` is np, dp, refined, refined_words or, for the lexicon `given`, from_text.
    """
    splits = {
        "train": trees_of(read_sentences(train)),
        "dev": trees_of(read_sentences(dev)),
        "test": trees_of(read_sentences(test)),
    }
    rows, points = [], []
    if grammar in OVER_WORDS:
        trees = splits.pop("train")
        lexicon = _read(given) if given else weighed(propose(projective(trees)))[0]
        rows += _scores(grammar, splits, partial(_on_words, SentenceParser(lexicon)))
    elif grammar == "refined":
        model = Refined(projective(splits.pop("train")))
        lexicon = model.lexicon()
        parser = Automata(lexicon.items, lexicon.log_probabilities(), lexicon.start)
        rows += _scores(grammar, splits, lambda tree: parser.best(model.tokens(tree)))
    else:
        lexicon, bounds = learn(splits["train"], grammar, alpha)
        points += curve_of(3, grammar, "bound", bounds)
        prior = Lexicon(lexicon.items, np.full(len(lexicon.items), alpha))
        for name, weights in {
            "learnt": expected_logs(lexicon),
            "uniform": expected_logs(prior),
        }.items():
            parser = Automata(lexicon.items, weights, lexicon.start)
            rows += _scores(f"{grammar}_{name}", splits, partial(_on_tags, parser))
        parser = Automata(lexicon.items, 0 * lexicon.weights, lexicon.start)
        rows += _scores(f"{grammar}_best", splits, lambda tree: parser.best(tree.tags, tree.heads))
    name = f"{grammar}_learnt" if grammar in ("np", "dp") else grammar
    FIGURES.write(figures, rows + figures_of(3, name, items=len(lexicon.items)))
    CURVES.write(curves, points)
    write_lines(learnt, (commented_lines if grammar in OVER_WORDS else lexicon_lines)(lexicon))


def _read(path: Path) -> Lexicon:
    with decoding_as(UTF_8):
        return read_lexicon(path)


def _on_words(parser: SentenceParser, tree: Tree) -> tuple[float, list[int]] | None:
    try:
        found = next(parser.ranked(parser.parse(tree.words)), None)
    except InputError as error:
        log.warning("A sentence of %d words counts as unparsed: %s", len(tree.words), error)
        return None
    return found and (found[0], derive(found[1]).heads)


def _on_tags(parser: Automata, tree: Tree) -> tuple[float, list[int]] | None:
    return parser.best(tree.tags)


def _scores(
    condition: str,
    splits: dict[str, list[Tree]],
    parse: Callable[[Tree], tuple[float, list[int]] | None],
) -> list[Row]:
    """Score directed arcs, with the root and punctuation. An unparsed sentence predicts none."""
    rows = []
    for split, trees in splits.items():
        parsed = [(tree.heads, found[1]) for tree in trees if (found := parse(tree))]
        right = sum(a == b for gold, heads in parsed for a, b in zip(gold, heads, strict=True))
        metrics = {
            "precision": 100 * right / max(sum(len(heads) for _, heads in parsed), 1),
            "recall": 100 * right / sum(len(tree.heads) for tree in trees),
            "parsed": len(parsed),
            "sentences": len(trees),
        }
        log.info("%s on %s: %s", condition, split, metrics)
        rows += figures_of(3, condition, **{f"{split}_{key}": v for key, v in metrics.items()})
    return rows


def compactness(alpha: float, train: Path, test: Path, figures: Path, curves: Path) -> None:
    """Minimalist Grammars, Experiment 4: how much the best few items of each category can parse."""
    training, sentences = trees_of(read_sentences(train)), trees_of(read_sentences(test))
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


def gather(figures: list[Path], curves: list[Path], all_figures: Path, all_curves: Path) -> None:
    """Join the Minimalist Grammar experiments' results."""
    FIGURES.write(all_figures, (row for path in figures for row in FIGURES.rows(path)))
    CURVES.write(all_curves, (row for path in curves for row in CURVES.rows(path)))
    log.info("Joined %d results", len(figures))
