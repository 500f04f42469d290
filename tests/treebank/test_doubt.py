from pipeline_pkg.doc import Sentence
from pipeline_pkg.treebank.stages import doubt


def parse_with(*certainty, forms="abcd"):
    return Sentence.of(forms).with_columns(head_probability=certainty)


def test_many_doubtful_words_are_worth_more_than_one_hopeless_word():
    spread, hopeless = parse_with(0.8, 0.8, 0.8, 0.8), parse_with(0.1, 1, 1, 1)
    assert doubt(spread) > doubt(hopeless) > doubt(parse_with(1, 1, 1, 1)) == 0


def test_doubtful_punctuation_is_worth_nothing():
    assert doubt(parse_with(0.5, 1, 0.1, forms="ab.")) == doubt(parse_with(0.5, 1, forms="ab")) > 0
