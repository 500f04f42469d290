"""Generated captions, the ratings that their network reads, and the bundled one at work."""

from collections import Counter
from random import Random

import numpy as np
import pytest

from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.universal import TAGS
from pipeline_pkg.io.conllu import read_treebank
from pipeline_pkg.parser.pretrain.captions import captions
from pipeline_pkg.parser.pretrain.episodes import draw_caption_episode
from pipeline_pkg.parser.pretrain.orders import random_order
from pipeline_pkg.parser.pretrain.phrasebook import Phrasebook
from pipeline_pkg.parser.pretrain.trees import Node, dependents, words_of
from pipeline_pkg.parser.roots import root_scores
from pipeline_pkg.parser.statistics.counting import count
from pipeline_pkg.parser.statistics.features import look_up
from pipeline_pkg.parser.statistics.feedback import IS_ROOT, SUMMARY_WIDTH, pool
from pipeline_pkg.parser.statistics.ratings import rating_inputs, with_ratings
from pipeline_pkg.parser.transfer import TransferParser
from tests.parser.treebank import adapted, as_conllu, demo_trees

TREES = demo_trees("dev")


def size(tree, head):
    return 1 + sum(size(tree, word) for word in dependents(tree)[head])


@pytest.mark.parametrize("seed", range(5))
def test_generated_captions_are_new_whole_trees_in_the_sources_order(write, seed):
    made = captions(Phrasebook(TREES), 2000, Random(seed))
    assert made == captions(Phrasebook(TREES), 2000, Random(seed))
    assert len(list(read_treebank(write("a", as_conllu(made))))) == len(made) > 100
    assert all(size(tree, *dependents(tree)[-1]) == len(tree) for tree in made)
    sides = {(n.relation, i < n.head) for tree in made for i, n in enumerate(tree)}
    assert {("det", True), ("obj", False)} <= sides and not {("det", False), ("obj", True)} & sides
    assert sum(line in words_of(TREES) for line in words_of(made)) < len(made) / 2
    nouns = Counter(n.word.lower() for tree in made for n in tree if n.tag == "NOUN")
    assert max(nouns.values()) > 2.5 * nouns.total() / len(nouns)


def test_a_source_without_clauses_still_gives_an_episode():
    trees = [
        [Node("oh", "INTJ", 1, "discourse"), Node(f"no{n}", "INTJ", -1, "root")] for n in range(9)
    ]
    assert captions(Phrasebook(trees), 100, Random(0)) == []
    for seed in range(5):
        dataset = draw_caption_episode(Phrasebook(trees), [random_order(Random(0))], Random(seed))
        assert dataset.lengths.sum() == sum(len(s.tags) for s in dataset.sentences) > 0


def test_ratings_are_read_as_ranks_and_an_unrated_word_borrows_from_its_ending():
    text = [["the", "walking", "dog", "."], ["the", "talking", "dog"]]
    ratings = [[1, 4, 5, 0], [1, 0, 5]]
    tables = count(text)
    rows = look_up(tables, text).rows
    found, rescaled = (
        rating_inputs(with_ratings(tables, text, [np.power(row, n) for row in ratings]), rows)
        for n in (1, 3)
    )
    assert (found == rescaled).all() and found[0, 0] < found[1, 0] < found[2, 0]
    assert list(found[:, 1]) == [1, 1, 1, 0, 1, 0, 1] and list(found[5, 2:4]) == list(found[1, :2])
    assert not rating_inputs(with_ratings(tables, text, [[0] * 4, [0] * 3]), rows).any()


def test_the_network_for_captions_tags_real_ones_better_and_is_stored(shared, tmp_path):
    gold = list(read_treebank(shared / "data/captions/multi30k_de/dev.conllu.gz"))
    text, accuracy = [sentence.forms for sentence in gold], []
    for is_captions in (False, True):
        adapted(text, captions=is_captions).save(folder := tmp_path / str(is_captions))
        found = TransferParser.load(folder).annotate(list(map(Sentence.of, text)), "mbr", True)
        tags = (np.concatenate([s.tags for s in sentences]) for sentences in (gold, found))
        accuracy.append(np.equal(*tags).mean())
    assert accuracy[1] > max(0.8, accuracy[0] + 0.1)


def test_a_verb_whose_ending_is_seldom_the_root_is_made_less_so():
    text = [["dogs", "sitting"], ["cats", "sits"]] * 20
    tables, summaries = count(text), np.zeros((80, SUMMARY_WIDTH))
    summaries[1::2, TAGS.index("VERB")] = summaries[0::4, IS_ROOT] = summaries[3::4, IS_ROOT] = 1
    tables = pool(tables, look_up(tables, text).rows, summaries)
    words = {"Walking": "VERB", "hits": "VERB", "ceiling": "NOUN", "went": "VERB"}
    tags = np.array(list(map(TAGS.index, words.values())))
    participle, finite, noun, unseen = root_scores(tables, list(words), tags)
    assert participle < -2 < unseen < finite < noun == 0
