"""Minimalist Grammars, Experiment 3: recover dependencies. All but `from_text` are supervised."""

import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from pipeline_pkg.artifacts.files import write_lines
from pipeline_pkg.artifacts.minimalist import CURVES, FIGURES, curve_of, figures_of
from pipeline_pkg.artifacts.parquet import Row
from pipeline_pkg.core.errors import InputError
from pipeline_pkg.core.lexicon import Lexicon
from pipeline_pkg.formats.lexicon import lexicon_lines, read_lexicon
from pipeline_pkg.formats.text import UTF_8, decoding_as
from pipeline_pkg.minimalist.automata import Automata
from pipeline_pkg.minimalist.bayes import expected_logs
from pipeline_pkg.minimalist.derivation import derive
from pipeline_pkg.minimalist.parsing import SentenceParser
from pipeline_pkg.minimalist.refined import Refined
from pipeline_pkg.minimalist.treebank import Tree, learn, projective, read_trees
from pipeline_pkg.minimalist.worded import commented_lines, propose, weighed

log = logging.getLogger(__name__)

OVER_WORDS = ("refined_words", "from_text")


def run(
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
    """`grammar` is np, dp, refined, refined_words or, for the lexicon `given`, from_text."""
    splits = {"train": read_trees(train), "dev": read_trees(dev), "test": read_trees(test)}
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
