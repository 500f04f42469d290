import numpy as np

from pipeline_pkg.core.parse import Parse
from pipeline_pkg.core.sentence import Cues
from pipeline_pkg.transfer.doubt import doubt


def parse_with(*certainty):
    return Parse([], list(range(-1, len(certainty) - 1)), list(certainty))


def test_many_doubtful_words_are_worth_more_than_one_hopeless_word():
    spread, hopeless = parse_with(0.8, 0.8, 0.8, 0.8), parse_with(0.1, 1, 1, 1)
    assert doubt(spread, None) > doubt(hopeless, None) > doubt(parse_with(1, 1, 1, 1), None) == 0


def test_the_cues_are_asked_before_a_surer_grammar():
    cues = Cues(np.log([[0.75, 0.25], [0.75, 0.25]]), *[None] * 5)
    assert np.isclose(doubt(parse_with(1, 1), cues), doubt(parse_with(0.75, 0.75), None))
