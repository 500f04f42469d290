"""What the models learnt: the paper's Figures 4 and 5, symbols and learning curves."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from pipeline_pkg.doc import ROOT, Sentence, restricted
from pipeline_pkg.doc.words import fold
from pipeline_pkg.io.drawing import draw, tree_of
from pipeline_pkg.report.accuracy import by_run
from pipeline_pkg.report.page import Figure, Part
from pipeline_pkg.report.plots import bars, lines, plot
from pipeline_pkg.report.study import Study
from pipeline_pkg.report.tables import Cell, Table
from pipeline_pkg.store.results import SYMBOLS
from pipeline_pkg.store.sentences import read_sentences

# The paper's Figure 4 sets its base model beside the concrete one.
_PLOTTED_FIRST = ["lpcfg_large", "concrete_large", "groundgram", "lpcfg", "concrete"]
_EXAMPLE_WORDS, _CURVE_POINTS = 9, 40


def roots(study: Study) -> Iterator[Part]:
    if not study.splits:
        return
    table = study.frame(f"comparison/{study.shown}")
    table = table[table.measure == "root"]
    if table.empty:
        yield from _root_words(study)
        return
    tags = list(table.groupby("group").value.max().nlargest(9).index)
    gold = table[table.experiment.isna()].set_index("group").value
    found = [["gold", *map(gold.get, tags)], *by_run(study, table, "root", tags)]
    shares = {name: [float(value or 0) for value in values] for name, *values in found}
    plotted = [name for name in dict.fromkeys(["gold", *_PLOTTED_FIRST, *shares]) if name in shares]
    paint = bars(tags, {name: shares[name] for name in plotted[:6]})
    caption = f"The part of speech of the root on {study.shown}, in percent."
    yield Figure(f"Figure 4. {caption}", [plot(paint, "Gold part of speech", "Roots (%)", width=8)])
    rows: list[list[Cell]] = [[name, *values] for name, values in shares.items()]
    yield Table("roots", caption, ["Experiment", *tags], rows, 1, is_folded=True)


def _parses(study: Study) -> Iterator[tuple[str, list[Sentence]]]:
    for name in study.systems:
        if path := study.files.get(f"parses/{name}"):
            yield name, list(read_sentences(path))


def _root_words(study: Study) -> Iterator[Part]:
    rows = []
    for name, parses in _parses(study):
        if study.systems[name]["predicts"] != "constituents":
            words = Counter(fold(p.forms[p.heads.index(ROOT)]) for p in parses if p.words)
            rows.append([study.label(name), ", ".join(word for word, _ in words.most_common(10))])
    caption = "Without gold tags, Figure 4 gives way to each model's commonest roots."
    yield Table("roots", caption, ["Experiment", "Words"], rows)


def trees(study: Study) -> Iterator[Part]:
    if not study.splits:
        return
    index = min(study.tokens, key=lambda s: abs(len(s.words) - _EXAMPLE_WORDS)).number
    yield (
        f"Figure 5. The first caption in {study.shown} of about {_EXAMPLE_WORDS} words, as seed "
        f"{study.seeds[0]} parses it. A phrase shows its head word, and a thick line leads there."
    )
    for gold in study.gold[study.shown][index : index + 1]:
        if gold.constituents:
            yield Figure("gold", [_picture(gold, gold.has("head"))])
    for name, parses in _parses(study):
        has_heads = study.systems[name]["predicts"] != "constituents"
        yield Figure(study.label(name), [_picture(parses[index], has_heads)])


def _picture(sentence: Sentence, has_heads: bool) -> str:
    words = restricted(sentence)
    return draw(tree_of(words, has_heads), words.heads if has_heads else ())


def symbols(study: Study) -> Iterator[Part]:
    for name in study.systems:
        path = study.files.get(f"symbols/{name}")
        found = SYMBOLS.rows(path) if path else []
        if rows := [[row["symbol"], row["count"], "; ".join(row["examples"])] for row in found]:
            caption = f"{study.label(name)}, seed {study.seeds[0]}: symbols in a random sample."
            header = ["Symbol", "Uses", "Commonest phrases or words"]
            yield Table(f"symbols_{name}", caption, header, rows, is_folded=name != "groundgram")


def curves(study: Study) -> Iterator[Part]:
    pictures = []
    for name in study.systems:
        series = {}
        for seed in study.seeds:
            if f"metrics/{name}/{seed}" in study.files:
                steps = study.frame(f"metrics/{name}/{seed}")
                bins = steps.groupby(np.arange(len(steps)) * _CURVE_POINTS // len(steps))
                series[f"seed {seed}"] = (list(bins.sentences.max()), list(bins.loss.mean()))
        if series:
            pictures.append(plot(lines(series), "Sentences seen", "Loss", study.label(name), 3))
    if pictures:
        yield Figure(
            "Training loss for a sentence. It includes any priors, and their fading.", pictures
        )
