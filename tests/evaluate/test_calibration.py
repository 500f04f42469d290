from pipeline_pkg.doc import Constituent, Sentence, Tree
from pipeline_pkg.evaluate.calibration import Bin, calibration
from pipeline_pkg.evaluate.protocols import Protocol
from tests.making import parsed

GOLD = parsed(Sentence.of("abcd"), Tree([Constituent(0, 4), Constituent(0, 2)], [1, -1, 3, 1]))
NODES = [Constituent(0, 4, "X", 1.0), Constituent(0, 2, "X", 0.5), Constituent(2, 4, "X", 0.5)]
PARSE = parsed(GOLD, Tree(NODES, [1, -1, 1, 1], [1.0, 1.0, 1.0, 0.25]))
LONE = parsed(Sentence.of("a"), Tree.flat(1))


def test_each_bin_has_its_mean_posterior_and_its_share_of_right_choices():
    low, high, phrases = calibration([GOLD, LONE], [PARSE, LONE], Protocol(), "both")
    assert low == Bin("heads", "0 to 0.4", 25, 100, 1)
    assert (high.stated, round(high.right), high.size) == (100, 67, 3)
    assert phrases == Bin("phrases", "0.4 to 0.6", 50, 50, 2)


def test_only_the_half_that_a_model_predicts_is_judged():
    assert {part.choices for part in calibration([GOLD], [PARSE], Protocol(), "constituents")} == {
        "phrases"
    }
