import pytest

from pipeline_pkg.doc.trivial import TRIVIAL, left_branching, right_branching
from pipeline_pkg.doc.words import Vocabulary
from pipeline_pkg.evaluate.protocols import Protocol
from pipeline_pkg.evaluate.stages import ceiling
from pipeline_pkg.grammar.lpcfg.parser import LexicalisedPCFG
from pipeline_pkg.io.gold import read_gold
from tests.learning import small
from tests.making import parsed, rated


@pytest.mark.parametrize("name", TRIVIAL)
def test_the_experiment_of_a_trivial_row_gives_that_row_s_trees(name):
    expected, predicts = TRIVIAL[name]
    parser = LexicalisedPCFG(small(name), Vocabulary(["<unk>"]), 0)
    assert parser.experiment.model.predicts in (predicts, "both")
    for n in range(1, 7):
        [found] = parser.parse([rated(["a"] * n, [0] * n)])
        assert (found.spans(), found.heads) == (expected(n).spans(), expected(n).heads)


def test_the_trivial_rows_on_mscoco(shared):
    gold = read_gold(*(shared / "data/mscoco" / n for n in ("test_trees.txt", "test_deps.conllx")))
    trees = [
        [parsed(s, tree(len(s.words))) for s in gold] for tree in (right_branching, left_branching)
    ]
    right, left, best = (Protocol().score(gold, t) for t in [*trees, list(ceiling(gold))])
    found = [*right.values(), left["corpus_f1"], left["das"], left["uas"], best["corpus_f1"]]
    # The reference scorer also differs from these by up to 0.02.
    assert found == pytest.approx(
        [51.12, 51.73, 24.15, 53.47, 14.52, 29.35, 53.08, 87.79], abs=0.02
    )
