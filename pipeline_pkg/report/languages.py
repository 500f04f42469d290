"""The tables of the preset `languages`."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import pandas as pd

from pipeline_pkg.base.settings import NO_TREE
from pipeline_pkg.report.page import Part
from pipeline_pkg.report.tables import Cell, Table

_TITLES = {"das": "DAS", "las": "LAS", "upos": "UPOS", "sentence_f1": "Sentence F1"}


def languages(scores: Path, seen: Mapping[str, str]) -> Iterator[Part]:
    table = pd.read_parquet(scores)
    yield (
        "Each text is the words of a treebank's files. Sentences of up to 40 words are scored. DAS "
        "leaves out punctuation, LAS and UPOS follow CoNLL 2018, and F1 follows Kim et al. (2019). "
        "`enciphered` permutes the letters, and `unseen` leaves the scored file out of the text."
    )
    for role, of_role in table.groupby("role", sort=False):
        corpora = list(of_role.corpus.unique())
        for measure in (name for name in _TITLES if of_role[name].notna().any()):
            rows: list[list[Cell]] = []
            runs = of_role.groupby(["experiment", "priors", "condition"], sort=False, dropna=False)
            for (name, priors, condition), found in runs:
                values = found.groupby("corpus")[measure].mean()
                if values.notna().any() and (name in seen or condition == "plain"):
                    title = f"{name}, priors off" if name in seen and not priors else str(name)
                    labels = [title, seen.get(str(name), NO_TREE), str(condition)]
                    rows.append([*labels, *map(values.get, corpora), values.mean()])
            rows.sort(key=lambda row: str(row[1]))
            header = ["Experiment", "Has seen", "Text", *corpora, "Mean"]
            yield Table(
                f"{role}_{measure}", f"{_TITLES[measure]}, {role} treebanks.", header, rows, 1
            )
    known = table.groupby(["corpus", "condition"], sort=False).familiarity.first().reset_index()
    rows = known.to_numpy().tolist()
    yield Table(
        "familiarity", "Familiarity to the encoder.", ["Corpus", "Text", "Familiarity"], rows
    )


def small_languages(scores: Path, seen: Mapping[str, str]) -> Iterator[Part]:
    table = pd.read_parquet(scores)
    yield (
        f"The parser has seen {next(iter(seen.values()))}. With examples, it is supervised. Each "
        "text is a language's dev and test files, with their own words. Sentences of 2 to 40 words "
        "are scored, without punctuation or subtypes of relations."
    )
    corpora = list(table.corpus.unique())
    for measure, title in (_TITLES | {"calibration_error": "Calibration error"}).items():
        if measure in table:
            rows: list[list[Cell]] = [
                [str(condition), *found[measure], found[measure].mean()]
                for condition, found in table.groupby("condition", sort=False)
            ]
            yield Table(f"small_{measure}", f"{title}.", ["Given", *corpora, "Mean"], rows, 1)
    sums = table.groupby("condition", sort=False)[["orders", "orders_stated", "orders_right"]].sum()
    header = ["Given", "Shown 20 times in gold", "Stated", "Stated as in gold"]
    yield Table("small_orders", "Word orders.", header, sums.reset_index().to_numpy().tolist())
