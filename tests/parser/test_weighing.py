from itertools import product

import pytest

from pipeline_pkg.doc import Sentence
from pipeline_pkg.parser.dataset import Dataset
from pipeline_pkg.parser.ensemble import Ensemble
from pipeline_pkg.parser.pretrain.trees import words_of
from pipeline_pkg.parser.statistics.counting import count
from pipeline_pkg.parser.weighing import agreement, view_weights
from pipeline_pkg.store.networks import BUNDLED
from tests.parser.treebank import demo_trees


def test_the_shares_always_make_one_vote():
    for case in product([None, -0.2, 0.3, 0.7, 1.2], [False, True], [0, 0.37, 1]):
        shares = view_weights(*case).values()
        assert sum(shares) == pytest.approx(1) and min(shares) >= 0


def test_only_a_familiar_encoder_overrules_statistics_that_contradict_it():
    assert view_weights(0.9, False, 0.2)["encoder"] == 1 > view_weights(0.9, False, 0.5)["encoder"]
    assert view_weights(0.4, False, 0.2) == view_weights(0.4, False, 1)


def test_a_vote_agrees_with_itself_and_not_with_another():
    ensemble, text = Ensemble.load(BUNDLED), words_of(demo_trees("dev"))[:40]
    one, other = (ensemble.voters({view: 1}) for view in ("statistics", "captions"))
    dataset = Dataset(list(map(Sentence.of, text)), count(text))
    assert 0 < agreement(one, other, dataset) < 0.9 < agreement(one, one, dataset) == 1


def test_a_language_that_the_encoder_knows_well_has_each_of_its_networks_vote_once():
    ensemble = Ensemble.load(BUNDLED)
    voters = ensemble.voters(view_weights(0.9, False))
    assert [voter.network for voter in voters] == ensemble.having(["encoder"])
    assert len(ensemble.voters(view_weights(0.6, False))) == 9
