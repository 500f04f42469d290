"""Training the networks further."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from pipeline_pkg.base.threads import team
from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.universal import raise_adpositions
from pipeline_pkg.parser.correction import correct
from pipeline_pkg.parser.dataset import inputs_at
from pipeline_pkg.parser.distillation import distil
from pipeline_pkg.parser.outputs.spans import Spans
from pipeline_pkg.parser.parts import UNKNOWN
from pipeline_pkg.parser.pretrain.trees import words_of
from pipeline_pkg.parser.statistics.counting import count
from pipeline_pkg.parser.statistics.features import look_up
from pipeline_pkg.parser.statistics.pruning import pruned, sorted_by_count
from pipeline_pkg.parser.weighing import agreement
from tests.parser.treebank import adapted, demo_trees

TREES = demo_trees("dev")[:100]
TEXT = words_of(TREES)
SENTENCES = list(map(Sentence.of, TEXT))


def test_padding_changes_no_score():
    parser = adapted(TEXT)
    network, places = parser.ensemble.members[0], np.arange(24).reshape(2, 12)
    arrays, shown = parser.dataset(SENTENCES).arrays(network.features), torch.zeros(2, dtype=bool)
    heads, tags = network.outputs["heads"], network.outputs["tags"]
    padded = network(inputs_at(arrays, places), shown, torch.tensor([5, 12]))
    for row, n in enumerate([5, 12]):
        alone = network(inputs_at(arrays, places[row : row + 1, :n]), shown[:1])
        for convention in (0, 1):
            found = heads(padded, convention)[row, :n, :n]
            assert_close(found, heads(alone, convention)[0], atol=1e-3, rtol=1e-3)
        assert_close(tags(padded)[row, :n], tags(alone)[0], atol=1e-3, rtol=1e-3)


def corrected(threads, text=SENTENCES[12:40]):
    """Its examples give only heads, and in another convention than the parser's."""
    parser, pairs = adapted(TEXT, threads=threads), zip(SENTENCES[:12], TREES, strict=False)
    correct(parser, [s.with_columns(head=function_heads(tree)) for s, tree in pairs], text)
    return parser


def function_heads(tree):
    _, tags, heads, relations, _ = zip(*tree, strict=True)
    return raise_adpositions(heads, tags, relations)[0]


def accuracy(parser):
    hits = []
    for sentence, tree in zip(parser.score(SENTENCES[12:]), TREES[12:], strict=True):
        for word, head in enumerate(function_heads(tree)[:-1]):
            hits.append(sentence.scores.arcs[word].argmax() == (word if head == -1 else head))
    return np.mean(hits)


def test_a_few_examples_teach_other_sentences_alike_on_any_number_of_threads():
    one, two = corrected(1), corrected(2)
    assert accuracy(one) > max(0.85, accuracy(adapted(TEXT)) + 0.15)
    assert_close(one.ensemble.state_dict(), two.ensemble.state_dict())


def test_the_networks_agree_more_once_each_has_learnt_their_vote_on_the_text():
    def agreement_of(parser):
        first, second, *_ = parser.ensemble.voters(parser.adaptation.weights)
        dataset = parser.dataset(SENTENCES[12:])
        return agreement([first._replace(weight=1)], [second._replace(weight=1)], dataset)

    assert agreement_of(corrected(1, SENTENCES[12:])) > agreement_of(corrected(1, []))


def test_only_a_whole_tree_of_a_persons_teaches_phrases():
    labels = {"upos": "DET NOUN VERB PUNCT".split(), "deprel": "det:def nsubj root punct".split()}
    whole = Sentence.of("the dog barks .".split()).with_columns(head=[1, 2, -1, 2], **labels)
    target = Spans(2, {}, []).target
    assert np.argwhere(target(whole)).tolist() == [[0, 1], [0, 2]]
    assert (target(whole.with_columns(head=[1, None, -1, 2])) == UNKNOWN).all()
    assert (target(whole._replace(filled=["head"])) == UNKNOWN).all()


def test_sorting_the_tables_changes_nothing_that_a_network_reads():
    tables = count(TEXT)
    before, after = (
        look_up(each, [*TEXT, ["zyx", "a"]]) for each in (tables, sorted_by_count(tables))
    )
    assert list(tables["word"].rows) != list(sorted_by_count(tables)["word"].rows)
    assert all(map(np.array_equal, before[:3], after[:3]))


def test_pruning_leaves_common_words_as_they_were_and_makes_a_rare_one_unseen():
    tables = count([*TEXT, ["zyx", *TEXT[0]], TEXT[0]])
    whole, small = (look_up(each, [TEXT[0], ["zyx"]]) for each in (tables, pruned(tables)))
    assert small.values[:-1] == pytest.approx(whole.values[:-1], abs=0.01)
    assert "zyx" in tables["word"].rows and "zyx" not in pruned(tables)["word"].rows


def test_the_light_model_is_the_same_on_one_thread_or_two(monkeypatch):
    teacher, training = (
        adapted(TEXT),
        SimpleNamespace(epochs=2, max_sentences=None, batch_size=8, learning_rate=0.003),
    )

    def weights(threads):
        monkeypatch.setattr(team(), "size", threads)
        return distil(teacher, teacher.score(SENTENCES), training, 1, "").ensemble.state_dict()

    one, two = weights(1), weights(2)
    assert_close(one, two, atol=0, rtol=0)
    assert not torch.equal(one["members.0.skip.weight"], teacher.ensemble.members[0].skip.weight)


def test_only_a_long_training_takes_larger_batches(monkeypatch):
    teacher, schedules = adapted(TEXT), []
    monkeypatch.setattr(
        "pipeline_pkg.parser.distillation.train", lambda *given, **_: schedules.append(given[2])
    )
    for most in (8000, 8001):
        training = SimpleNamespace(epochs=9999, max_sentences=most, batch_size=8, learning_rate=3)
        distil(teacher, teacher.score(SENTENCES), training, 1, "")
    short, long = schedules
    assert (short.rate, long.rate) == (3, 5) and long.batch_tokens // 2 == short.batch_tokens
