from pipeline_pkg.core.parse import Constituent, Parse
from pipeline_pkg.core.punctuation import attach_punctuation


def test_punctuation_joins_the_smallest_constituent_around_it():
    spans = [(0, 3), (0, 2), (0, 1), (1, 2), (2, 3)]
    words = Parse([Constituent(*span) for span in spans], [1, 2, -1])
    found = attach_punctuation(words, [1, 3, 5], 7)  # " a , b ; c .
    assert {span for span in found.spans() if span[1] - span[0] > 1} == {(0, 7), (1, 4)}
    assert found.heads == [5, 3, 3, 5, 5, -1, 5]
