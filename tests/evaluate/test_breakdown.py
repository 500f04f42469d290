import numpy as np
import pytest

from pipeline_pkg.doc import Constituent, Sentence
from pipeline_pkg.doc.trivial import left_branching
from pipeline_pkg.evaluate.bootstrap import differences
from pipeline_pkg.evaluate.breakdown import breakdown
from pipeline_pkg.evaluate.protocols import Protocol
from tests.making import parsed


def test_a_breakdown_by_hand():
    nodes = [Constituent(0, 4, "S"), Constituent(0, 2, "NP"), Constituent(2, 4, "VP")]
    labels = {"deprel": ["det", "arg", "root", "arg"], "upos": "DNVN"}
    gold = Sentence.of("abcd", constituents=nodes).with_columns(head=[1, 2, -1, 2], **labels)
    assert sorted(breakdown([gold], [parsed(gold, left_branching(4))], Protocol(), "both")) == [
        ("length", "2-5", 50, 4),
        ("recall", "NP", 100, 1),
        ("recall", "VP", 0, 1),
        ("relation", "arg", 50, 2),
        ("relation", "det", 100, 1),
        ("relation", "root", 0, 1),
        ("root", "N", 100, 1),
    ]


def paired_interval(*systems):
    return differences(*(tallies[:, :, None] for tallies in systems))[0][:3]


def test_an_interval_is_paired_and_widens_when_seeds_disagree():
    control = np.full((3, 50, 2), 10.0)
    control[..., 0] = np.random.default_rng(0).integers(2, 6, 50)
    steady, unsteady = control.copy(), control.copy()
    steady[..., 0] += 1
    unsteady[..., 0] += np.array([[-1], [1], [3]])
    assert paired_interval(steady, control) == pytest.approx((10, 10, 10))
    value, low, high = paired_interval(unsteady, control)
    assert value == pytest.approx(10) and low < 0 < 20 < high
