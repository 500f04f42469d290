from random import Random

import numpy as np
import pytest

from pipeline_pkg.parser.pretrain.morphology import cipher
from pipeline_pkg.parser.pretrain.trees import words_of
from pipeline_pkg.parser.statistics.counting import count
from pipeline_pkg.parser.statistics.features import look_up
from pipeline_pkg.parser.statistics.feedback import SUMMARY_WIDTH, feedback, pool
from pipeline_pkg.parser.statistics.sample import sample
from pipeline_pkg.parser.statistics.tables import read_tables, write_tables
from tests.parser.treebank import demo_trees

TEXT = [[line[0].title(), *line[1:]] for line in words_of(demo_trees("dev"))]


def test_the_statistics_name_no_letter():
    spell = cipher((word for line in TEXT for word in line), Random(0))
    enciphered = [list(map(spell, line)) for line in TEXT]
    assert enciphered != TEXT
    plain, other = (look_up(count(text), text) for text in (TEXT, enciphered))
    assert all(map(np.array_equal, plain[:3], other[:3]))


def test_they_read_case_and_punctuation():
    tables = count(TEXT)
    lines = [["a", "red", "kite"], ["a", "Red", "kite"], ["a", "red", ",", "kite"]]
    first, *others = (look_up(tables, [line]).values[1] for line in lines)
    assert not any(np.array_equal(first, other) for other in others)


def test_an_unseen_word_is_placed_by_its_ending():
    found = look_up(count(TEXT), [["wugging", "sitting", "the", "жук"]])
    wugging, sitting, the, foreign = found.vectors
    assert wugging @ sitting > 0.5 > wugging @ the and not foreign.any()


@pytest.mark.parametrize("text", [[["a"]], [["."]], [["a", "b"], ["c", " "]]])
def test_the_smallest_corpus_gives_finite_numbers(text):
    assert np.isfinite(look_up(count(text), [*text, ["new", "1"]]).values).all()


def test_feedback_is_a_word_s_mean_summary_and_survives_storage(tmp_path):
    tables, tokens = count(TEXT), np.char.lower(np.concatenate(TEXT))
    summaries = np.zeros((len(tokens), SUMMARY_WIDTH))
    summaries[np.flatnonzero(tokens == "the")[::2], 0] = 1
    write_tables(tmp_path / "a", pooled := pool(tables, look_up(tables, TEXT).rows, summaries))
    found = look_up(stored := read_tables(tmp_path / "a"), [["the", "a"]])
    assert (feedback(stored, found.rows)[:, 0] / 2) ** 2 == pytest.approx([0.5, 0], abs=0.02)
    assert np.array_equal(found.values, look_up(pooled, [["the", "a"]]).values)


def test_a_large_corpus_is_sampled_evenly():
    chosen = sample(np.array([0, 251, *[10] * 40_000]))
    assert not chosen[:2].any() and chosen[2:20_002].sum() == chosen[20_002:].sum() == 5000
