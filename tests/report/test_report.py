import csv
import re

import numpy as np
import pandas as pd
import pytest

from pipeline_pkg.artifacts.parses import PARSES, read_gold_sentences
from pipeline_pkg.artifacts.text import TOKENS
from pipeline_pkg.core.trivial import left_branching, right_branching
from pipeline_pkg.evaluation.scoring import score
from pipeline_pkg.report.page import Section, write_report
from pipeline_pkg.report.plots import bars, plot
from pipeline_pkg.report.tables import Interval, Spread, Table
from pipeline_pkg.stages.report import compare


def test_the_demo_has_a_whole_self_contained_report(demo_run):
    page = (demo_run / "report/index.html").read_text()
    for text in ["Table 2", "Figure 2", "Figure 3", "Figure 4", "Figure 5", "SHA-256", "Generated"]:
        assert text in page
    assert not re.findall(r'(?:src|href)="(?!#|data:)', page)
    table = pd.read_csv(demo_run / "report/tables/table2_dev.csv", index_col=0)
    scores = pd.read_parquet(demo_run / "scores.parquet").set_index("experiment")
    assert table.DAS[scores.index].tolist() == pytest.approx(scores.das.tolist())
    assert table["Published Corpus F1"]["combined_non_root"] == 68.73
    assert table["Corpus F1"]["best_binary"] > table["Corpus F1"]["right_branching"]


def test_text_stays_text_in_every_form(tmp_path):
    text = "=A1 <b>|x_y|</b> \\input{a} 5%"
    rows = [[text, Spread(1.0, 0.25), Interval(-1.0, -2.0, 0.5)], ["b", Spread(2.0, np.nan), None]]
    table = Table("t", text, ["Name", "F1", "Gain"], rows)
    write_report(tmp_path / "index.html", tmp_path, [Section(text, [text, table])])
    assert "<b>" not in (tmp_path / "index.html").read_text()
    assert "<b>" not in plot(bars([text + "$_$"], {"a": [1]}), "", "")
    assert r"| =A1 \<b\>\|x\_y\|\</b\> \\input{a} 5% | 1.00 ± 0.25 |" in table.markdown()
    assert r"\textbackslash{}input\{a\} 5\% & 1.00 $\pm$ 0.25" in (tmp_path / "t.tex").read_text()
    assert list(csv.reader(table.csv().splitlines())) == [
        ["Name", "F1", "F1 sd", "Gain", "Gain low", "Gain high"],
        ["'" + text, "1.0", "0.25", "-1.0", "-2.0", "0.5"],
        ["b", "2.0", "", "", "", ""],
    ]


@pytest.mark.parametrize("has_gold", [True, False])
def test_compare_finds_gains_and_agreement(demo_run, tmp_path, has_gold):
    tokens, path = (demo_run / f"artifacts/{name}/dev.parquet" for name in ("tokens", "gold"))
    lengths = [len(row["words"]) for row in TOKENS.rows(tokens)]
    trees = {
        "right": list(map(right_branching, lengths)),
        "left": list(map(left_branching, lengths)),
    }
    for name, parses in trees.items():
        PARSES.write(tmp_path / name, map(vars, parses))
    names = ["right", "right", "left", "left"]
    runs = [
        {"experiment": name, "split": "dev", "decoder": "mbr", "priors": True} for name in names
    ]
    systems = {name: {"predicts": "constituents", "control": "left"} for name in trees}
    files = [tmp_path / name for name in names]
    compare.run(runs, systems, tokens, tmp_path / "out", files, path if has_gold else None)
    table = pd.read_parquet(tmp_path / "out")
    assert table[table.measure == "agreement"].value.tolist() == [100, 100]
    right, left = (score(read_gold_sentences(path), t)["corpus_f1"] for t in trees.values())
    assert table[table.measure == "gain"].value.tolist() == pytest.approx([right - left] * has_gold)
