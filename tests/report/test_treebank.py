"""The report's grammar sketch, and its list of examples that look inconsistent."""

import pytest

from pipeline_pkg.report import sketch, suspects
from tests.morphology.language import clauses


def test_the_sketch_counts_each_order_and_feature_with_an_interval_and_a_glossed_example():
    found = [s.with_comment("sent_id", at) for at, s in enumerate(clauses())]
    subject, _ = sketch.word_orders(found, False)
    assert subject[:3] == ["subject before predicate", 20, 20]
    assert subject[3][:3] == pytest.approx((100, 100 * 20 / (20 + 1.96**2), 100), abs=0.01)
    assert subject[4:8] == ["0", "pula … nemi", "pula sabe-ta nemi", "goat fish-ACC see"]
    rows = {(row[0], row[1]): row[2:4] for row in sketch.features(found)}
    assert rows["NOUN", "Number=Plur"] == [20, 40] and rows["VERB", "Tense=Past"] == [10, 20]


def test_a_slip_among_consistent_examples_is_the_only_suspect():
    examples = clauses()
    assert not [*suspects.odd_labels(examples), *suspects.against_guidelines(examples)]
    slip = examples[0].with_columns(upos=["NOUN", "NOUN", "ADJ"], deprel=["obj", "obj", "root"])
    [odd] = suspects.odd_labels([*examples, slip])
    assert odd[1:] == (20, 2, "Its tag is ADJ here, and VERB in 4 other places.")
    assert [found[1:3] for found in suspects.against_guidelines([*examples, slip])] == [(20, 1)]


def test_a_head_is_doubted_only_if_the_parser_is_sure_of_another():
    [example] = clauses()[:1]
    parse = example.with_columns(head=[1, 0, -1], head_probability=[0.95, 0.5, 0.99])
    assert [found.word for found in suspects.doubted_heads([example], [parse])] == [0]
