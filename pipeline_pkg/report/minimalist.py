"""The plots and tables of Bruno et al. (2018), beside the poster's figures."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import pandas as pd

from pipeline_pkg.report.page import Figure, Part, Section
from pipeline_pkg.report.plots import bars, lines, plot
from pipeline_pkg.report.published import DEPENDENCIES, RECOVERY
from pipeline_pkg.report.tables import Cell, Table

# Each condition's metrics
Results = dict[str, dict[str, float]]


def minimalist_sections(files: Mapping[str, Path]) -> Iterator[Section]:
    figures, curves = (pd.read_parquet(files[name]) for name in ("minimalist", "curves"))
    parts = {
        1: ("recovering probabilities", _recovery),
        2: ("learning movement", _movement),
        3: ("recovering dependencies", _dependencies),
        4: ("compactness", _compactness),
    }
    for number, (title, describe) in parts.items():
        results: Results = {}
        for row in figures[figures.experiment == number].to_dict("records"):
            results.setdefault(row["condition"], {})[row["metric"]] = row["value"]
        if results:
            its_curves = curves[curves.experiment == number]
            yield Section(
                f"Minimalist Grammars, Experiment {number}: {title}", describe(results, its_curves)
            )


def _curve(curves: pd.DataFrame, metric: str, x: str, y: str, log: str = "") -> str:
    groups = curves[curves.metric == metric].groupby("condition", sort=False)
    series = {str(name): (list(rows.x), list(rows.value)) for name, rows in groups}
    return plot(lines(series, "." if log == "y" else "o", log), x, y, width=4)


def _bound(curves: pd.DataFrame) -> str:
    return _curve(curves, "bound", "Iteration", "Evidence lower bound")


def _recovery(results: Results, curves: pd.DataFrame) -> Iterator[Part]:
    yield (
        "1,000 sentences come from a recursive grammar of 24 items, and the learner starts "
        "from a uniform prior. Distributions are renormalised over 135 distinct fresh sentences. "
        "KL is from the truth, in nats; for the distance, sentences stand one unit apart in order "
        "of probability. The poster states none of this, so only the ratios can be compared."
    )
    rows = [(n, m["kl"], m["earth_movers_distance"], *RECOVERY[n]) for n, m in results.items()]
    header = ["Grammar", "KL", "Earth mover's distance", "Poster: KL", "Poster: distance"]
    yield Table("mg_recovery", "Distance from the true distribution.", header, rows, 4)
    probabilities = _curve(
        curves, "probability", "Sentence, by true probability", "Probability", "y"
    )
    yield Figure(
        "The fresh sentences' probabilities, and the bound.", [probabilities, _bound(curves)]
    )


def _movement(results: Results, curves: pd.DataFrame) -> Iterator[Part]:
    size = results.pop("language")
    yield (
        f"The learner has 49 items, and sees {size['training_sentences']:,.0f} of a generated "
        f"language's {size['sentences']:,.0f} sentences. Each question has a parse with movement "
        "and one without. The poster reports movement for wh-objects and not for wh-subjects. This "
        "set-up departs from it: the learner's lexicon generates more than the language. Its "
        "analysis of object questions without movement wastes probability on strings that are "
        "never seen, and the result depends on that."
    )
    rows = [(name, m["movement_before"], m["movement_posterior"]) for name, m in results.items()]
    caption = "The mean posterior of the parse with movement, over all the language's questions."
    yield Table("mg_movement", caption, ["Question", "Before training", "After"], rows, 4)
    paint = bars(list(results), {"before": [r[1] for r in rows], "after": [r[2] for r in rows]})
    yield Figure(
        "The same, and the bound.", [plot(paint, "", "P(movement)", width=4), _bound(curves)]
    )


def _dependencies(results: Results, curves: pd.DataFrame) -> Iterator[Part]:
    yield (
        "Training is supervised by gold dependencies, and the input is gold tags. The lexicons are "
        "read off the treebank, so they are richer than the poster's own: higher scores "
        "do not show a better learner. Uniform is untrained, and best takes each sentence's most "
        "accurate parse. Refined also reads common words, and learns from gold relations. "
        "refined_words is the same, but is given no tag for the sentences that it parses. Arcs are "
        "scored against the original trees, with the root and punctuation. The default treebank is "
        "UD English ParTUT 2.2, by Cristina Bosco and Manuela Sanguinetti (CC BY-NC-SA 4.0)."
    )
    if "from_text" in results:
        yield (
            "from_text is the exception. It is OUT/lexicon.mg, which has seen no tree or tag of "
            "the treebank. It is learnt from the parses of the run's first experiment, and so "
            "rests on other languages' trees, and on a pretrained encoder if the run has one."
        )
    measures = [
        f"{split}_{name}" for split in ("train", "test") for name in ("precision", "recall")
    ]
    rows: list[list[Cell]] = [
        [
            name,
            *map(found.get, measures),
            f"{found['test_parsed']:.0f} of {found['test_sentences']:.0f}",
            *DEPENDENCIES.get(name, [None] * 4),
        ]
        for name, found in results.items()
    ]
    titles = [measure.replace("_", " ") for measure in measures]
    header = [
        "Grammar",
        *map(str.capitalize, titles),
        "Test parsed",
        *(f"Poster: {t}" for t in titles),
    ]
    yield Table("mg_dependencies", "Directed arcs, in percent.", header, rows)
    yield Figure(
        "The bound. With one derivation a sentence, one iteration settles it.", [_bound(curves)]
    )


def _compactness(results: Results, curves: pd.DataFrame) -> Iterator[Part]:
    yield (
        "The grammar of rank k keeps the k heaviest items of each category. The poster finds that "
        "DP parses more at a low rank, with more complex parses. Here complexity is the depth of "
        "the dependency tree. DP's trees are deeper by construction, and it keeps more items at "
        "the same rank, so neither curve is strong evidence."
    )
    titles = {"parsed": "Test sentences parsed", "depth": "Mean depth", "items": "Items"}
    pictures = [
        _curve(curves, metric, "Rank k", titles[metric], "x") for metric in ("parsed", "depth")
    ]
    yield Figure("Coverage and depth, by rank.", pictures)
    rows = [
        (name, int(m["parsed"]), m.get("depth"), int(m["items"])) for name, m in results.items()
    ]
    yield Table("mg_compactness", "Compactness.", ["Grammar", *titles.values()], rows)
