from random import Random

import numpy as np
import pytest
import torch

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc import Sentence
from pipeline_pkg.io.conllu import read_treebank
from pipeline_pkg.parser.dataset import Dataset
from pipeline_pkg.parser.ensemble import Voter, vote
from pipeline_pkg.parser.network import Network
from pipeline_pkg.parser.parts import HIDDEN
from pipeline_pkg.parser.pretrain.curricula import from_words, left_out
from pipeline_pkg.parser.pretrain.fitting import KEPT_SHARE, drawn_back, fit
from pipeline_pkg.parser.pretrain.morphology import glue, split
from pipeline_pkg.parser.pretrain.orders import order_of, random_order, reorder
from pipeline_pkg.parser.pretrain.trees import Node, phrases, words_of
from pipeline_pkg.parser.pretrain.variation import fragments, vary
from pipeline_pkg.parser.pretrain.views import View, read_source
from pipeline_pkg.parser.statistics.counting import count
from pipeline_pkg.store.networks import Shape
from tests.parser.treebank import as_conllu, demo_trees

TREES = demo_trees("dev")


def arcs(tree):
    return sorted((n.word, n.relation, tree[n.head].word if n.head >= 0 else "") for n in tree)


def test_phrases_take_objects_before_subjects_and_leave_punctuation_out():
    words, heads = "a dog eats ( raw ) nuts .".split(), [1, 2, -1, 4, 6, 4, 2, 2]
    relations = "det nsubj root punct amod punct obj punct".split()
    tree = list(map(Node, words, map(str.upper, relations), heads, relations))
    assert sorted(phrases(tree)) == [(0, 1), (0, 6), (2, 6), (4, 6)]


def test_reordering_moves_words_and_keeps_every_arc():
    mirror = {kind: 1 - share for kind, share in order_of(TREES).items()}
    moved = reorder(TREES, [mirror], Random(1))
    assert list(map(arcs, moved)) == list(map(arcs, TREES))
    assert order_of(moved)["obj"] == 1 and order_of(moved)["det"] == 0
    assert all(tree[-1].word == "." for tree in moved)


def test_endings_become_particles_and_particles_endings():
    cut, glued = split(TREES, Random(0)), glue(TREES, Random(1))
    assert ["".join(line) for line in words_of(cut)] == ["".join(line) for line in words_of(TREES)]
    assert any(arc[:2] == ("ng", "aux") for tree in cut for arc in arcs(tree))
    assert not any(node.word == "in" for tree in glued for node in tree)


@pytest.mark.parametrize("seed", range(12))
def test_every_synthetic_language_has_whole_trees(write, seed):
    random = Random(seed)
    orders = [random_order(random)]
    trees = fragments(vary(reorder(TREES, orders, random), orders, random, False), random)
    read = [sentence.heads for sentence in read_treebank(write("a", as_conllu(trees)))]
    assert all(heads.count(-1) == 1 for heads in read) and len(read) == len(trees)


def test_a_treebank_with_other_tags_is_refused(write):
    with pytest.raises(InputError, match="line 1: 'DT' is not a universal tag"):
        read_source([write("a.conllu", as_conllu(TREES).replace("DET", "DT"))])


def test_a_network_learns_to_parse_another_corpus_of_its_source():
    torch.manual_seed(0)
    draw = from_words({"demo": [View("plain", TREES, np.zeros((0, 0)))]})
    network = fit(Network(Shape(HIDDEN, {}, {})), draw, 75_000, 0, "test", "statistics")
    unseen, hits = demo_trees("test"), []

    def check(batch, scores):
        for index, heads in zip(batch, scores("heads", 0).argmax(-1).tolist(), strict=True):
            hits.extend(
                h == (n.head if n.head >= 0 else i)
                for i, (h, n) in enumerate(zip(heads, unseen[index], strict=True))
            )

    text = words_of(unseen)
    vote([Voter(network, 1)], Dataset(list(map(Sentence.of, text)), count(text)), check)
    assert np.mean(hits) > 0.85


def test_whole_small_languages_are_left_out_for_calibration_and_never_a_large_one():
    small = [f"{letter}_{name}" for letter in "abcdefghij" for name in ("one", "two")]
    folds = [left_out(number, small, ["a_large"]) for number in range(3)]
    assert folds[0] == ["b_one", "b_two", "i_one", "i_two"]
    assert len({name for fold in folds for name in fold}) == sum(map(len, folds))


def test_further_training_keeps_a_share_of_the_first_weights_and_all_of_a_new_part():
    start, further = (Network(Shape(8, parts, {})) for parts in ({}, {"known_tags": [18]}))
    for network, value in [(start, 1), (further, 2)]:
        for weight in network.parameters():
            weight.data.fill_(value)
    found = drawn_back(further, start)
    assert torch.allclose(found.skip.weight, torch.tensor(2 - KEPT_SHARE))
    assert (found.features["known_tags"].linear.weight == 2).all()
