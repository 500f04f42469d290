import pytest

from pipeline_pkg.core.sentence import Sentence
from pipeline_pkg.core.trivial import TRIVIAL, best_binary, left_branching, right_branching
from pipeline_pkg.core.words import Vocabulary
from pipeline_pkg.evaluation.scoring import score
from pipeline_pkg.formats.trees.gold import read_gold
from pipeline_pkg.models.lpcfg.parser import Model
from tests.learning import small


@pytest.mark.parametrize("name", TRIVIAL)
def test_the_experiment_of_a_trivial_row_gives_that_row_s_trees(name):
    expected, predicts = TRIVIAL[name]
    parser = Model(small(name), Vocabulary(["<unk>"]), 0)
    assert parser.experiment.model.predicts in (predicts, "both")
    for n in range(1, 7):
        [found] = parser.parse([Sentence(["a"] * n, [0] * n)])
        assert (found.spans(), found.heads) == (expected(n).spans(), expected(n).heads)


def test_the_trivial_rows_on_mscoco(shared):
    gold = read_gold(*(shared / "data/mscoco" / n for n in ("test_trees.txt", "test_deps.conllx")))
    trees = [[tree(len(s.words)) for s in gold] for tree in (right_branching, left_branching)]
    right, left, best = (score(gold, t) for t in [*trees, list(map(best_binary, gold))])
    found = [*right.values(), left["corpus_f1"], left["das"], left["uas"], best["corpus_f1"]]
    # The reference scorer also differs from these by up to 0.02.
    assert found == pytest.approx(
        [51.12, 51.73, 24.15, 53.47, 14.52, 29.35, 53.08, 87.79], abs=0.02
    )
