"""The scores, the comparisons between experiments, and the errors of each."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from pipeline_pkg.base.settings import NO_TREE
from pipeline_pkg.evaluate.protocols import Protocol
from pipeline_pkg.evaluate.stages import ceiling
from pipeline_pkg.report.page import Part
from pipeline_pkg.report.published import TABLE_2
from pipeline_pkg.report.study import Study
from pipeline_pkg.report.tables import Cell, Interval, Spread, Table

MEASURES = {
    "corpus_f1": "Corpus F1",
    "sentence_f1": "Sentence F1",
    "das": "DAS",
    "uas": "UAS (undirected)",
}
_UD_MEASURES = {"das": "DAS", "uas": "UAS (directed)", "las": "LAS", "upos": "UPOS"}
RUN = ["experiment", "decoder", "priors"]
_PAPER_PRIORS = {"concreteness", "coupling", "argument_coupling"}
_COMMONEST = 10


class Result(NamedTuple):
    name: str
    label: str
    seen: str
    scores: list[Any]  # a cell for each measure
    is_run: bool  # False for a trivial parser that is not among the experiments
    is_default: bool  # scored with its own decoder and priors


def scores(study: Study) -> Iterator[Part]:
    if study.scores.empty:
        yield "No split has gold files, so nothing is scored."
        return
    seeds = ", ".join(map(str, study.seeds))
    yield f"Scores are the mean ± s.d. over the seeds {seeds}. {study.protocol.describe()}"
    for split, rows in study.scores.groupby("split", sort=False):
        yield _table_2(study, str(split))
        yield from _priors(study, str(split), rows)
    if _is_like_the_paper(study):
        yield (
            "Published figures are from Table 2 of Su et al. (2021), on the MSCOCO test set: the "
            "best setting of each model, chosen with gold trees and trained on 413,915 captions."
        )
        header = ["Experiment", "Row", *MEASURES.values()]
        published = [
            (study.label(n) if n in study.systems else n, *row) for n, row in TABLE_2.items()
        ]
        yield Table("published", "Table 2 as published.", header, published, is_folded=True)


def _is_like_the_paper(study: Study) -> bool:
    return study.protocol == Protocol() and study.is_mscoco


def measures(study: Study) -> dict[str, str]:
    return _UD_MEASURES if study.protocol.name == "ud" else MEASURES


def _spreads(study: Study, rows: pd.DataFrame) -> list[Cell]:
    columns = (rows[measure].dropna() for measure in measures(study))
    return [Spread(cells.mean(), cells.std()) if len(cells) else None for cells in columns]


def _size(system: Any) -> list[Cell]:
    model = system["model"]
    if "pcfg" in model["kind"] and model["grammar"] and not system["ensemble"]:
        return [model["preterminals"], model["nonterminals"]]
    return [None, None]


def results(study: Study, split: str) -> list[Result]:
    """Return the runs and the trivial parsers, grouped by what they have seen."""
    rows, table = [], study.scores[study.scores.split == split]
    for (name, *run), seeds in table.groupby(RUN, sort=False, dropna=False):
        if name not in study.systems:
            rows.append(Result(str(name), str(name), NO_TREE, _spreads(study, seeds), False, False))
            continue
        label, seen = study.label(name, *run, with_seen=False), study.systems[str(name)]["seen"]
        is_default = label == study.label(name, with_seen=False)
        rows.append(Result(str(name), label, seen, _spreads(study, seeds), True, is_default))
    gold = study.gold[split]
    best = study.protocol.score(gold, list(ceiling(gold)), "constituents")
    if best and "best_binary" not in study.systems:
        cells = list(map(best.get, measures(study)))
        rows.append(Result("best_binary", "best_binary", "gold trees", cells, False, False))
    return sorted(rows, key=lambda row: (row.seen != NO_TREE, row.seen == "gold trees", row.seen))


def _table_2(study: Study, split: str) -> Table:
    rows: list[list[Cell]] = []
    is_like = _is_like_the_paper(study)
    for name, label, seen, cells, is_run, is_default in results(study, split):
        published = TABLE_2[name][1:] if is_like and is_default and name in TABLE_2 else [None] * 4
        size, pool = _size(study.systems[name]) if is_run else [None, None], ""
        if f"metrics/{name}/{study.seeds[0]}" in study.files:
            system = study.systems[name]
            is_framed = system["model"]["images"] or system["training"]["captions"] == "framed"
            pool = "framed" if is_framed else "all"
        rows.append([label, seen, *size, pool, *cells, *published])
    header = ["Experiment", "Has seen", "PT", "NT", "Captions", *measures(study).values()]
    header += [f"Published {name}" for name in MEASURES.values()]
    caption = f"Table 2, on {split}." if is_like else f"Scores on {split}."
    return Table(f"table2_{split}", caption, header, rows)


def _priors(study: Study, split: str, table: pd.DataFrame) -> Iterator[Table]:
    rows: list[list[Cell]] = []
    for (name, *run), seeds in table.groupby(RUN, sort=False):
        system = study.systems[str(name)]
        priors = system["priors"]
        if priors and priors.keys() <= _PAPER_PRIORS:
            weights = [priors.get(term, {}).get("weight") for term in ("concreteness", "coupling")]
            places = ", ".join(sorted({prior["placement"] for prior in priors.values()}))
            rows.append(
                [study.label(name, *run), *_size(system), *weights, places, *_spreads(study, seeds)]
            )
    header = ["Experiment", "PT", "NT", "Concreteness weight", "Coupling weight", "Placement"]
    if rows:
        caption = f"The paper's priors by weight and placement, on {split}."
        yield Table(f"priors_{split}", caption, [*header, *measures(study).values()], rows)


def comparisons(study: Study) -> Iterator[Part]:
    for split in study.splits:
        table = study.frame(f"comparison/{split}")
        gains: list[list[Cell]] = []
        for (name, *run), rows in table[table.measure == "gain"].groupby(RUN, sort=False):
            found = {
                r["group"]: Interval(r["value"], r["low"], r["high"])
                for r in rows.to_dict("records")
            }
            control = study.label(study.systems[str(name)]["control"])
            gains.append(
                [study.label(name, *run), control, found.get("corpus_f1"), found.get("das")]
            )
        if gains:
            caption = (
                f"Gain over the ungrounded control on {split}, with a 95% paired bootstrap "
                "interval that resamples images and seeds. With few seeds, it understates "
                f"how much seeds differ. {study.protocol.describe()}"
            )
            yield Table(
                f"gains_{split}", caption, ["Experiment", "Control", "Corpus F1", "DAS"], gains
            )
        if agreed := by_run(study, table, "agreement", ["corpus_f1", "das"]):
            caption = f"Agreement between seeds on {split}: each pair is scored against each other."
            yield Table(f"agreement_{split}", caption, ["Experiment", "Corpus F1", "DAS"], agreed)


def errors(study: Study) -> Iterator[Part]:
    captions = {
        "recall": "Recall of the commonest gold constituents",
        "relation": "Directed attachment for the commonest gold relations",
        "length": "Directed attachment by sentence length",
    }
    for split in study.splits:
        table = study.frame(f"comparison/{split}")
        for measure, caption in captions.items():
            counts = table[table.measure == measure].groupby("group")["count"].max()
            groups = list(counts.nlargest(_COMMONEST).index)
            if measure == "length":
                groups.sort(key=lambda group: int(group.split("-")[0]))
            if rows := by_run(study, table, measure, groups):
                header = ["Experiment", *(f"{group} ({counts[group]:,})" for group in groups)]
                caption = f"{caption} on {split}, in percent, with their counts."
                yield Table(f"{measure}_{split}", caption, header, rows, 1, split != study.shown)


def by_run(study: Study, table: pd.DataFrame, measure: str, groups: list[str]) -> list[list[Any]]:
    return [
        [study.label(*run), *map(dict(zip(rows.group, rows.value, strict=True)).get, groups)]
        for run, rows in table[table.measure == measure].groupby(RUN, sort=False)
    ]
