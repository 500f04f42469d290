from itertools import islice
from random import Random

import pandas as pd
import pytest

from pipeline_pkg.doc.trivial import random_parse
from pipeline_pkg.minimalist.automata import Automata
from pipeline_pkg.minimalist.bayes import expected_logs, fit
from pipeline_pkg.minimalist.chart import Parser
from pipeline_pkg.minimalist.derivation import derive
from pipeline_pkg.minimalist.refined import Refined
from pipeline_pkg.minimalist.stages.generated import movement, recovery
from pipeline_pkg.minimalist.treebank import Tree, learn
from pipeline_pkg.text.demo.corpus import split_lines
from tests.running import CHECKOUT, run_command


def random_trees(count, seed):
    random = Random(seed)
    for _ in range(count):
        n = random.randint(1, 5)
        words, tags, relations = (random.choices(signs, k=n) for signs in ("uv", "AB", "pq"))
        yield Tree(words, tags, random_parse(n, random).heads, relations)


def test_the_two_hypotheses():
    tree = Tree(["in", "the", "park"], ["ADP", "DET", "NOUN"], [2, 2, -1], ["case", "det", "root"])
    assert str(tree.under("np").items()[3]) == "NOUN :: DET= ADP= NOUN"
    assert str(tree.under("dp").items()[2]) == "DET :: =NOUN ADP= DET"


def test_counting_gold_items_equals_training_under_gold_dependencies():
    trees = list(random_trees(20, 0))
    lexicon, bounds = learn(trees, "np", 1.0)
    forests = [Parser(lexicon).parse(tree.tags, tree.heads) for tree in trees]
    posteriors = list(islice(fit(lexicon, forests, 1.0), 3))
    assert posteriors[-1].lexicon.weights == pytest.approx(lexicon.weights)
    assert [posterior.bound for posterior in posteriors] == pytest.approx(list(bounds.values()))


@pytest.mark.parametrize("is_refined", [False, True])
def test_the_fast_parser_agrees_with_the_chart(is_refined):
    trees = list(random_trees(25, 1))
    model = Refined(trees)
    lexicon = model.lexicon() if is_refined else learn(trees, "np", 1.0)[0]
    weights = expected_logs(lexicon)
    fast, slow = Automata(lexicon.items, weights, "c"), Parser(lexicon)
    score_of = dict(zip(lexicon.items, weights, strict=True)).__getitem__
    for tree in random_trees(10, 2):
        words = model.tokens(tree) if is_refined else tree.tags
        score, heads = fast.best(words)
        for forest in (slow.parse(words), slow.parse(words, heads)):
            best = next(iter(forest.ranked(lexicon.items, weights.tolist())))[1]
            assert score == pytest.approx(sum(map(score_of, best.items())), rel=1e-4)
        assert derive(best).heads == heads


def test_the_best_condition_finds_the_most_accurate_parse():
    lexicon, _ = learn(list(random_trees(6, 3)), "np", 1.0)
    fast = Automata(lexicon.items, 0 * lexicon.weights, "c")
    slow = Parser(lexicon)
    random = Random(0)
    found = []
    for tree in (tree for tree in random_trees(40, 4) if len(tree.tags) < 5):
        every = {tuple(random_parse(len(tree.tags), random).heads) for _ in range(600)}
        right = {h: sum(map(int.__eq__, h, tree.heads)) for h in every if slow.parse(tree.tags, h)}
        best = fast.best(tree.tags, tree.heads)
        assert bool(best) == bool(right)
        if best:
            assert best[0] == right[tuple(best[1])] == max(right.values())
            found.append(best[0] < len(tree.tags))
    assert any(found)


def test_a_treebank_gives_a_lexicon_that_trains_under_its_own_dependencies(
    command, write, tmp_path
):
    treebank = write("a.conllu", "\n".join(split_lines("dev")["dependencies"]))
    lexicon = tmp_path / "a.mg"
    command("mg", "lexicon", treebank, "--out", lexicon)
    _, output, errors = command("mg", "train", "--lexicon", lexicon, "--gold", "tags", treebank)
    assert output == lexicon.read_text() and "skipped" not in errors


def test_probabilities_and_movement_are_learnt(tmp_path):
    examples = CHECKOUT / "pipeline_pkg/minimalist/lexicons"
    others = tmp_path / "curves", tmp_path / "learnt"
    recovery(examples / "recursive.mg", 1, 1.0, tmp_path / "1", *others)
    movement(examples / "questions.mg", examples / "movement.mg", 1, 1.0, tmp_path / "2", *others)
    table = pd.concat(pd.read_parquet(tmp_path / name) for name in "12")
    value = table.set_index(["experiment", "condition", "metric"]).value
    assert value[1, "learnt", "kl"] < min(0.02, value[1, "prior", "kl"] * 0.62 / 4.02)
    distance = "earth_movers_distance"
    assert value[1, "learnt", distance] < value[1, "prior", distance] * 45.2 / 184.74
    assert value[2, "language", "sentences"] == 21_888
    assert value[2, "wh_object", "movement_posterior"] > 0.95
    assert value[2, "wh_subject", "movement_posterior"] < 0.05


@pytest.mark.slow
def test_the_preset_runs_the_four_experiments(tmp_path):
    (tmp_path / "partut").mkdir()
    for split, source in {"train": "dev", "dev": "test", "test": "test"}.items():
        text = "\n".join(split_lines(source)["dependencies"])
        (tmp_path / f"partut/en_partut-ud-{split}.conllu").write_text(text)
    result = run_command(
        "run", "--preset", "minimalist", "--data", tmp_path, "--out", tmp_path / "out"
    )
    assert result.returncode == 0, result.stderr
    table = pd.read_parquet(tmp_path / "out/minimalist.parquet")
    value = table.set_index(["experiment", "condition", "metric"]).value
    assert set(table.experiment) == {1, 2, 3, 4}
    recalls = [value[3, f"np_{name}", "test_recall"] for name in ("uniform", "learnt", "best")]
    assert recalls == sorted(recalls) and value[3, "refined", "test_parsed"] == 200
    assert value[4, "np_k5", "items"] < value[4, "np_k50", "items"]
    page = (tmp_path / "out/report/index.html").read_text()
    assert page.count("<h2>Minimalist Grammars") == 4 and "supervised by gold" in page
