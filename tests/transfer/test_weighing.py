from itertools import product

import pytest

from pipeline_pkg.artifacts.networks import BUNDLED
from pipeline_pkg.transfer.committee import Committee
from pipeline_pkg.transfer.passage import Passage
from pipeline_pkg.transfer.sources.trees import words_of
from pipeline_pkg.transfer.statistics.counting import count
from pipeline_pkg.transfer.weighing import agreement, view_weights
from tests.transfer.treebank import demo_trees


def test_the_shares_always_make_one_vote():
    for case in product([None, -0.2, 0.3, 0.7, 1.2], [False, True], [0, 0.37, 1]):
        shares = view_weights(*case).values()
        assert sum(shares) == pytest.approx(1) and min(shares) >= 0


def test_only_a_familiar_encoder_overrules_statistics_that_contradict_it():
    assert view_weights(0.9, False, 0.2)["encoder"] == 1 > view_weights(0.9, False, 0.5)["encoder"]
    assert view_weights(0.4, False, 0.2) == view_weights(0.4, False, 1)


def test_a_vote_agrees_with_itself_and_not_with_another():
    committee, text = Committee.load(BUNDLED), words_of(demo_trees("dev"))[:40]
    one, other = (committee.voices({view: 1}) for view in ("statistics", "captions"))
    passage = Passage(count(text), text)
    assert 0 < agreement(passage, one, other) < 0.9 < agreement(passage, one, one) == 1
