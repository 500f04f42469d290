"""`HeadProb`, and the word orders that rest on it."""

import numpy as np
import pytest
from scipy.special import expit

from pipeline_pkg.doc import Sentence
from pipeline_pkg.parser.calibration import after_examples, at_familiarity, calibrated
from pipeline_pkg.parser.pretrain.calibrating import Trial, fit_calibration
from pipeline_pkg.report.word_order import WordOrders


def test_an_overconfident_parser_is_brought_to_its_accuracy_for_each_kind_of_evidence():
    random, shifts, trials = np.random.default_rng(0), {"words": -1.0, "translation": 0.0}, []
    for kind, shift in [*shifts.items()] * 30:
        odds, familiarity = random.normal(2, 2, 500), random.random()
        hits = random.random(500) < expit(0.5 * odds + shift + familiarity)
        trials.append(Trial(kind, familiarity, odds.tolist(), hits.tolist()))
    lines = at_familiarity(fit_calibration(trials), 0.5)
    sure = Sentence.of(["a", "b"]).with_columns(head_probability=[expit(4), None])
    for kind, shift in shifts.items():
        first, second = calibrated(sure, lines[kind]).tokens
        assert first.head_probability == pytest.approx(expit(2 + shift + 0.5), abs=0.02)
        humbler = calibrated(sure, after_examples(lines[kind])).tokens[0]
        assert 0.5 < humbler.head_probability < first.head_probability
        assert second.head_probability is None and lines[kind].spread < 0.04


@pytest.mark.parametrize(
    ("before", "after", "chance", "expected"),
    [
        (40, 2, 0.9, {"obj": True}),
        (2, 40, 0.9, {"obj": False}),
        (40, 2, 0.2, {}),
        (22, 20, 0.9, {}),
        (2, 0, 0.9, {}),
    ],
)
def test_an_order_is_stated_only_on_many_sure_arcs_that_agree(before, after, chance, expected):
    orders, pair = WordOrders(has_function_heads=False), Sentence.of(["a", "b"])
    pair = pair.with_columns(head_probability=[chance] * 2)
    first = pair.with_columns(head=[1, -1], deprel=["obj", "root"])
    last = pair.with_columns(head=[-1, 0], deprel=["root", "obj"])
    for parse in [first] * before + [last] * after:
        orders.add(parse)
    assert orders.stated() == expected
    assert ("object and verb" in orders.untold()) == (not expected)
