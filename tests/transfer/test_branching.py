from types import SimpleNamespace

import numpy as np
import pytest
import torch

from pipeline_pkg.artifacts.networks import BUNDLED
from pipeline_pkg.core.sentence import Sentence
from pipeline_pkg.core.universal import TAGS
from pipeline_pkg.transfer.adaptation import adapt
from pipeline_pkg.transfer.branching import branching, leaning
from pipeline_pkg.transfer.committee import Committee
from pipeline_pkg.transfer.sources.trees import words_of
from pipeline_pkg.transfer.statistics.counting import count
from tests.transfer.treebank import demo_trees


def passage_of(sentences, phrases):
    """Copies of four words and a full stop, voted to have just these phrases."""
    spans, tags = torch.full((sentences, 5, 5), -30.0), torch.zeros(sentences, 5, len(TAGS))
    for first, last in phrases:
        spans[:, first, last] = 30
    tags[:, :4, TAGS.index("NOUN")] = tags[:, 4, TAGS.index("PUNCT")] = 1
    vote = SimpleNamespace(spans=spans, tags=tags)
    return SimpleNamespace(lengths=[5] * sentences, vote=lambda _, f: f(range(sentences), vote))


def test_the_sign_is_the_side_and_a_tiny_text_says_little():
    right, left = [(0, 3), (1, 3), (2, 3)], [(0, 3), (0, 2), (0, 1)]
    assert branching(passage_of(200, right), []) == 2
    assert branching(passage_of(200, left), []) == -2
    assert 0 < branching(passage_of(1, right), []) < 0.1


@pytest.mark.parametrize(("odds", "lowered"), [(1, [[0, 1], [0, 2]]), (-1, [[1, 3], [2, 3]])])
def test_only_phrases_at_the_other_edge_are_lowered(odds, lowered):
    assert np.argwhere(leaning(np.zeros((4, 4)), odds) == -1).tolist() == lowered


def test_a_reader_leans_only_after_self_training():
    committee, text = Committee.load(BUNDLED), words_of(demo_trees("dev"))[:40]
    plain, reader = (adapt(committee, count(text), text, [], None, "content", n) for n in (0, 1))
    odds, sentence = reader.adaptation.branching, Sentence(text[0][:-1], (), tokens=text[0])
    assert plain.adaptation.branching == 0 != odds
    leant = reader.read([sentence])[0].spans
    reader.adaptation = reader.adaptation._replace(branching=0)
    assert np.array_equal(leant, leaning(reader.read([sentence])[0].spans, odds))
