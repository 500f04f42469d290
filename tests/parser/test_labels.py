import numpy as np
import pytest

from pipeline_pkg.doc.sentence import Scores, Sentence
from pipeline_pkg.doc.tree import Constituent, Tree
from pipeline_pkg.doc.trivial import from_spans
from pipeline_pkg.doc.universal import RELATIONS, TAGS
from pipeline_pkg.io.brackets import brackets
from pipeline_pkg.parser.decoding import labelled


def test_phrases_are_named_from_their_heads_and_a_mark_joins_a_phrase_that_it_touches():
    tokens, heads = "the dog , in town sleeps".split(), [1, 4, 3, 1, -1]
    tags = [TAGS.index(tag) for tag in "DET NOUN ADP NOUN VERB".split()]
    relations = [[RELATIONS.index(r)] * 5 for r in "det nsubj case nmod dep".split()]
    # The comma likes "the" best, which it cannot reach without crossing an arc.
    scores = Scores(
        None, None, tags, np.array(relations), np.array([[9, 0, 1, 2, 3]]), np.array([2])
    )
    nodes = from_spans([Constituent(*span) for span in [(0, 5), (0, 4), (0, 2), (2, 4)]], 5)
    found = labelled(Sentence.of(tokens, scores=scores), Tree(nodes.constituents, heads), True)
    assert brackets(found) == (
        "(S (NP (NP (DET the) (NOUN dog)) (PUNCT ,) (PP (ADP in) (NOUN town))) (VERB sleeps))"
    )
    assert found.heads == [1, 5, 4, 4, 1, -1]
    assert found.relations == "det nsubj punct case nmod root".split()


@pytest.mark.parametrize("heads", [[-1], [1, 4, 3, 1, -1], [-1, 0, 3, 0, 3], [2, 2, -1, 4, 2, 2]])
def test_a_mark_can_reach_just_the_words_that_no_arc_cuts_off(heads):
    arcs, n = [sorted(arc) for arc in enumerate(heads)], len(heads)

    def reaches(gap, word):
        marks = np.eye(n)[[word]] - 1
        scores = Scores(np.zeros((n, n)), None, [0] * n, np.full((n, n), -1), marks, [gap])
        sentence = Sentence.of(["w"] * gap + [","] + ["w"] * (n - gap), scores=scores)
        found = labelled(sentence, Tree([], heads), True)
        return found.heads[gap] == word + (word >= gap)

    for gap in range(n + 1):
        expected = {
            word
            for word in range(n)
            for low, high in [sorted([word, gap - 0.5])]
            if not any(a < low < b < high or low < a < high < b for a, b in arcs)
        }
        assert {word for word in range(n) if reaches(gap, word)} == expected
