from pipeline_pkg.doc import Sentence, restricted, with_tree
from pipeline_pkg.doc.tree import Constituent, Tree


def test_punctuation_joins_the_smallest_constituent_around_it():
    spans = [(0, 3), (0, 2), (0, 1), (1, 2), (2, 3)]
    words = Tree([Constituent(*span) for span in spans], [1, 2, -1])
    found = with_tree(Sentence.of('" a , b ; c .'.split()), words)
    assert {(start, end) for start, end, *_ in found.constituents if end - start > 1} == {
        (0, 7),
        (1, 4),
    }
    assert found.heads == [5, 3, 3, 5, 5, -1, 5]
    assert (restricted(found).constituents, restricted(found).heads) == words[:2]
