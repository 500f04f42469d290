"""Training the cue networks further."""

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from pipeline_pkg.artifacts.networks import BUNDLED
from pipeline_pkg.core.example import Example
from pipeline_pkg.core.sentence import Sentence
from pipeline_pkg.core.universal import raise_adpositions
from pipeline_pkg.transfer.adaptation import adapt
from pipeline_pkg.transfer.committee import Committee
from pipeline_pkg.transfer.correction import correct, lesson_of
from pipeline_pkg.transfer.lessons import UNKNOWN
from pipeline_pkg.transfer.passage import Passage, inputs_at
from pipeline_pkg.transfer.sources.trees import words_of
from pipeline_pkg.transfer.statistics.counting import count
from pipeline_pkg.transfer.statistics.features import features
from pipeline_pkg.transfer.statistics.pruning import pruned
from pipeline_pkg.transfer.weighing import agreement
from tests.transfer.treebank import demo_trees

TREES = demo_trees("dev")[:100]
TEXT = words_of(TREES)


def new_reader():
    return adapt(Committee.load(BUNDLED), count(TEXT), TEXT, [], None, "content", 1)


def test_padding_changes_no_score():
    reader = new_reader()
    network, arrays = reader.committee.members[0], Passage(reader.tables, TEXT).arrays()
    places = np.arange(24).reshape(2, 12)
    padded = network(inputs_at(arrays, places), torch.tensor([5, 12]))
    for row, n in enumerate([5, 12]):
        alone = network(inputs_at(arrays, places[row : row + 1, :n]))
        assert_close(padded.arcs[row, :, :n, :n], alone.arcs[0], atol=1e-3, rtol=1e-3)
        assert_close(padded.tags[row, :n], alone.tags[0], atol=1e-3, rtol=1e-3)


def corrected_reader(threads, text=TEXT[12:40]):
    """Its examples give only heads, and in another convention than the reader's."""
    reader, examples = new_reader(), []
    for words, tree in zip(TEXT[:12], TREES, strict=False):
        nothing = [None] * len(words)
        examples.append(Example(words, nothing, function_heads(tree), nothing, words, [], []))
    correct(reader, examples, text, threads=threads)
    return reader


def function_heads(tree):
    _, tags, heads, relations, _ = zip(*tree, strict=True)
    return raise_adpositions(heads, tags, relations)[0]


def accuracy(reader):
    hits = []
    found = reader.read([Sentence(own[:-1], (), tokens=own) for own in TEXT[12:]])
    for cues, tree in zip(found, TREES[12:], strict=True):
        for word, head in enumerate(function_heads(tree)[:-1]):
            hits.append(cues.arcs[word].argmax() == (word if head == -1 else head))
    return np.mean(hits)


def test_a_few_examples_teach_other_sentences_alike_on_any_number_of_threads():
    one, two = corrected_reader(1), corrected_reader(2)
    assert accuracy(one) > max(0.85, accuracy(new_reader()) + 0.15)
    assert_close(one.committee.state_dict(), two.committee.state_dict())


def test_the_networks_agree_more_once_each_has_learnt_their_vote_on_the_text():
    def agreement_of(reader):
        first, second, *_ = reader.committee.voices(reader.adaptation.weights)
        passage = Passage(reader.tables, TEXT[12:])
        return agreement(passage, [first._replace(weight=1)], [second._replace(weight=1)])

    assert agreement_of(corrected_reader(1, TEXT[12:])) > agreement_of(corrected_reader(1, []))


def test_only_a_whole_tree_teaches_phrases():
    words, tags = "the dog barks .".split(), "DET NOUN VERB PUNCT".split()
    whole = Example(words, tags, [1, 2, -1, 2], "det:def nsubj root punct".split(), words, [], [])
    assert np.argwhere(lesson_of(whole, 0).spans).tolist() == [[0, 1], [0, 2]]
    assert (lesson_of(whole._replace(heads=[1, None, -1, 2]), 0).spans == UNKNOWN).all()


def test_pruning_leaves_common_words_as_they_were_and_makes_a_rare_one_unseen():
    tables = count([*TEXT, ["zyx", *TEXT[0]], TEXT[0]])
    whole, small = (features(own, [TEXT[0], ["zyx"]]) for own in (tables, pruned(tables)))
    assert small.values[:-1] == pytest.approx(whole.values[:-1], abs=0.01)
    assert "zyx" in tables["word"].rows and "zyx" not in pruned(tables)["word"].rows
