import csv
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from pipeline_pkg.config.loading import load_preset, read_layer
from pipeline_pkg.config.plan import Plan
from pipeline_pkg.doc.trivial import left_branching, right_branching
from pipeline_pkg.evaluate.comparison import compare
from pipeline_pkg.evaluate.protocols import Protocol
from pipeline_pkg.report import accuracy
from pipeline_pkg.report.page import Figure, Section, write_report
from pipeline_pkg.report.plots import bars, plot
from pipeline_pkg.report.study import Study
from pipeline_pkg.report.tables import Interval, Spread, Table
from pipeline_pkg.store.corpus import Corpus
from pipeline_pkg.store.sentences import read_sentences, write_sentences
from tests.making import parsed
from tests.running import corpus_of


def test_the_demo_has_a_whole_self_contained_report(demo_run):
    page = (demo_run / "report/index.html").read_text()
    for text in [
        "Scores on dev",
        "Figure 2",
        "Figure 3",
        "Figure 4",
        "Figure 5",
        "SHA-256",
        "Generated",
    ]:
        assert text in page
    assert not re.findall(r'(?:src|href)="(?!#|data:)', page)
    table = pd.read_csv(demo_run / "report/tables/table2_dev.csv", index_col=0)
    scores = pd.read_parquet(demo_run / "scores.parquet").set_index("experiment")
    assert table.DAS[scores.index].tolist() == pytest.approx(scores.das.tolist(), nan_ok=True)
    assert "Table 2" not in page and "Published" not in page
    for path in (demo_run / "report/tables").glob("*.csv"):
        cells = pd.read_csv(path)
        assert all(name.endswith(" sd") for name in cells if cells[name].isna().all()), path
    assert table["Corpus F1"]["best_binary"] > table["Corpus F1"]["right_branching"]


@pytest.mark.parametrize("is_mscoco", [True, False])
def test_only_mscoco_is_set_beside_the_paper(demo_run, is_mscoco):
    plan = Plan(read_layer(demo_run / "run-config.yaml"))
    files = {"gold/dev": demo_run / "artifacts/gold/dev.parquet"}
    files["scores"] = demo_run / "scores.parquet"
    study = Study(plan.described(), [1], ["dev"], files, None, Protocol(), False, is_mscoco)
    table = next(part for part in accuracy.scores(study) if isinstance(part, Table)).filled()
    assert ("Table 2" in table.caption) == ("68.73" in table.markdown()) == is_mscoco
    assert not plan.is_mscoco() and Plan(load_preset("mscoco")).is_mscoco()


def test_a_sample_is_drawn_from_the_whole_corpus(demo_run):
    corpus = Corpus(corpus_of(demo_run, "train"))
    places = {sentence.image_id: place for place, sentence in enumerate(corpus)}
    sample = corpus.sample(300, longest=9)
    assert len(sample) == 300 and max(len(sentence.words) for sentence in sample) == 9
    assert 1700 < np.mean([places[sentence.image_id] for sentence in sample]) < 2300


def test_text_stays_text_in_every_form(tmp_path):
    text = "=A1 <b>|x_y|</b> \\input{a} 5%"
    rows = [[text, Spread(1.0, 0.25), Interval(-1.0, -2.0, 0.5)], ["b", Spread(2.0, np.nan), None]]
    table = Table("t", text, ["Name", "F1", "Gain"], rows)
    write_report(tmp_path / "index.html", tmp_path, tmp_path, [Section(text, [text, table])])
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
@pytest.mark.parametrize("name", ["su", "kim", "shi"])
def test_compare_finds_gains_and_agreement_by_one_protocol(demo_run, tmp_path, has_gold, name):
    protocol = {"name": name}
    tokens, path = (demo_run / f"artifacts/{name}/dev.parquet" for name in ("tokens", "gold"))
    trees = {
        name: [parsed(sentence, tree(len(sentence.words))) for sentence in read_sentences(tokens)]
        for name, tree in {"right": right_branching, "left": left_branching}.items()
    }
    for name, parses in trees.items():
        write_sentences(tmp_path / name, parses)
    names = ["right", "right", "left", "left"]
    runs = [
        {"experiment": name, "split": "dev", "decoder": "mbr", "priors": True} for name in names
    ]
    systems = {name: {"predicts": "constituents", "control": "left"} for name in trees}
    files = [tmp_path / name for name in names]
    compare(runs, systems, protocol, tokens, tmp_path / "out", files, path if has_gold else None)
    table = pd.read_parquet(tmp_path / "out")
    assert table[table.measure == "agreement"].value.tolist() == [100, 100]
    right, left = (
        Protocol(**protocol).score(list(read_sentences(path)), t)["corpus_f1"]
        for t in trees.values()
    )
    assert table[table.measure == "gain"].value.tolist() == pytest.approx([right - left] * has_gold)


def test_control_characters_do_not_break_the_page(tmp_path):
    text = "a\x00b\x07c\x1b[2J\x9b"
    picture = plot(lambda axes: axes.text(0, 0, text), text, "")
    assert ElementTree.fromstring(picture) is not None
    parts = [text, Table("t", text, [text], [[text]]), Figure(text, [picture])]
    write_report(tmp_path / "index.html", tmp_path, tmp_path, [Section(text, parts)])
    for path in tmp_path.iterdir():
        assert not set(path.read_text()) & set("\x00\x07\x1b\x9b"), path
