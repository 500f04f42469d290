from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from pipeline_pkg.doc.sentence import Sentence
from pipeline_pkg.doc.universal import TAGS
from pipeline_pkg.parser.branching import branching, leaning
from pipeline_pkg.parser.pretrain.trees import words_of
from tests.parser.treebank import adapted, demo_trees


def odds_of(monkeypatch, sentences, phrases):
    """Copies of four words and a full stop, voted to have just these phrases."""
    spans, tags = torch.full((sentences, 5, 5), -30.0), torch.zeros(sentences, 5, len(TAGS))
    for first, last in phrases:
        spans[:, first, last] = 30
    tags[:, :4, TAGS.index("NOUN")] = tags[:, 4, TAGS.index("PUNCT")] = 1

    def vote(voters, dataset, read, threads):
        read(range(sentences), {"spans": spans, "tags": tags}.get)

    monkeypatch.setattr("pipeline_pkg.parser.branching.vote", vote)
    return branching([], SimpleNamespace(lengths=[5] * sentences))


def test_the_sign_is_the_side_and_a_tiny_text_says_little(monkeypatch):
    right, left = [(0, 3), (1, 3), (2, 3)], [(0, 3), (0, 2), (0, 1)]
    assert odds_of(monkeypatch, 200, right) == 2
    assert odds_of(monkeypatch, 200, left) == -2
    assert 0 < odds_of(monkeypatch, 1, right) < 0.1


@pytest.mark.parametrize(("odds", "lowered"), [(1, [[0, 1], [0, 2]]), (-1, [[1, 3], [2, 3]])])
def test_only_phrases_at_the_other_edge_are_lowered(odds, lowered):
    assert np.argwhere(leaning(np.zeros((4, 4)), odds) == -1).tolist() == lowered


def test_a_parser_leans_only_after_self_training():
    text = words_of(demo_trees("dev"))[:40]
    plain, parser = (adapted(text, rounds) for rounds in (0, 1))
    odds, sentence = parser.adaptation.branching, Sentence.of(text[0])
    assert plain.adaptation.branching == 0 != odds
    leant = parser.score([sentence])[0].scores.spans
    parser.adaptation = replace(parser.adaptation, branching=0)
    assert np.array_equal(leant, leaning(parser.score([sentence])[0].scores.spans, odds))
