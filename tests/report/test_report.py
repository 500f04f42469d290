import csv
import re

import numpy as np
import pandas as pd
import pytest

from pipeline_pkg.data.artifacts import PARSES, TOKENS
from pipeline_pkg.data.breakdown import breakdown, paired_interval
from pipeline_pkg.data.drawing import draw, tree_of
from pipeline_pkg.data.parse import Constituent, GoldSentence, Parse, read_gold_sentences
from pipeline_pkg.data.scoring import score
from pipeline_pkg.data.trivial import left_branching, right_branching
from pipeline_pkg.report.page import Section, write_report
from pipeline_pkg.report.plots import bars, plot
from pipeline_pkg.report.tables import Interval, Spread, Table
from pipeline_pkg.stages import compare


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


def test_a_breakdown_by_hand():
    nodes = [Constituent(0, 4, "S"), Constituent(0, 2, "NP"), Constituent(2, 4, "VP")]
    gold = GoldSentence(
        list("abcd"), nodes, [1, 2, -1, 2], ["det", "arg", "root", "arg"], list("DNVN")
    )
    assert sorted(breakdown([gold], [left_branching(4)], "both")) == [
        ("length", "2-5", 50, 4),
        ("recall", "NP", 100, 1),
        ("recall", "VP", 0, 1),
        ("relation", "arg", 50, 2),
        ("relation", "det", 100, 1),
        ("relation", "root", 0, 1),
        ("root", "N", 100, 1),
    ]


def test_an_interval_is_paired_and_widens_when_seeds_disagree():
    control = np.full((3, 50, 2), 10.0)
    control[..., 0] = np.random.default_rng(0).integers(2, 6, 50)
    steady, unsteady = control.copy(), control.copy()
    steady[..., 0] += 1
    unsteady[..., 0] += np.array([[-1], [1], [3]])
    assert paired_interval(steady, control) == pytest.approx((10, 10, 10))
    value, low, high = paired_interval(unsteady, control)
    assert value == pytest.approx(10) and low < 0 < 20 < high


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


def test_a_gold_tree_without_preterminals_is_drawn_with_every_word():
    tree = tree_of(["a", "cat"], Parse([Constituent(0, 2, "NP")], [1, -1]))
    assert tree == ("NP[cat]", [("a", (), False), ("cat", (), True)], False)
    assert draw(tree, [1, -1]).count("<text") == 3
