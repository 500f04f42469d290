"""`groundgram.train`, with a sweep: one whole run serves both."""

import pandas as pd
import pytest

import groundgram
from pipeline_pkg.io.conllu import read_treebank
from pipeline_pkg.parser.pretrain.trees import words_of
from tests.parser.treebank import as_conllu, demo_trees
from tests.running import CHECKOUT

SENTENCES = [*words_of(demo_trees("dev")[:150]), ["New York", "#", "sleeps"], "A dog, asleep."]


def test_train_runs_the_workflow_and_a_sweep_shares_its_stages(tmp_path, write, capsys):
    options = {
        "experiments": ["concrete_root"],
        "config": CHECKOUT / "tests/small.yaml",
        "set": {"training.epochs": 1, "training.learning_rate": 1e-5},
        "sweep": {"priors.concreteness.weight": [0, 2.5]},
        "dev_deps": write("gold.conllu", as_conllu(demo_trees("test")[:30])),
        "ratings": write("norms.csv", "Word,Conc.M\nkite,5\ndog,5\nthe,1\n"),
        "cores": 1,
    }
    out = tmp_path / "out"
    model = groundgram.train(iter(SENTENCES), out=out, **options)
    parsed = [sentence.forms for sentence in read_treebank(out / "corpus.conllu")]
    assert parsed == [*SENTENCES[:-1], ["A", "dog", ",", "asleep", "."]]
    assert model.parse([SENTENCES[0]])[0].log_probability < 0

    names = ["concrete_root.weight-0", "concrete_root.weight-2.5"]
    assert sorted(path.name for path in (out / "models").iterdir()) == names
    table = pd.read_csv(out / "report/tables/sweep_dev.csv")
    scores = pd.read_parquet(out / "scores.parquet").set_index("experiment")
    assert table["priors.concreteness.weight"].tolist() == [0, 2.5]
    assert table.DAS.tolist() == pytest.approx(scores.das[names].tolist())
    assert ">priors.concreteness.weight</text>" in (out / "report/index.html").read_text()

    capsys.readouterr()
    groundgram.train(SENTENCES, out=out, **options)
    said = capsys.readouterr().err
    assert "Everything is up to date" in said and "The report is" in said


@pytest.mark.parametrize(
    ("sentences", "options", "message"),
    [
        ("a.txt", {}, "list of sentences"),
        (["a b", " "], {}, r"sentences\[1\] is empty"),
        ([], {}, "no sentences"),
        (["a b"], {"sead": 1}, "sead"),
        (["a b"], {"experiments": "trensfer"}, "Did you mean transfer"),
    ],
)
def test_a_mistake_is_an_input_error(tmp_path, sentences, options, message):
    with pytest.raises(groundgram.InputError, match=message):
        groundgram.train(sentences, out=tmp_path, **options)


def test_each_of_several_files_of_examples_is_read(tmp_path, write):
    files = [
        write("a,b.conllu", as_conllu(demo_trees("dev")[:1])),
        write("c.conllu", "1\tcat\t_\tNN"),
    ]
    with pytest.raises(groundgram.InputError, match=r"c.conllu, line 1: 'NN' is not a universal"):
        groundgram.train(["a cat"], out=tmp_path / "out", examples=files, encoder="none")
