"""Generated captions, the ratings that their network reads, and the bundled one at work."""

from collections import Counter
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
from pipeline_pkg.io.trees.conll import read_conll
from pipeline_pkg.parser.committee import Committee
from pipeline_pkg.parser.reader import Reader

from pipeline_pkg.doc.universal import TAGS
from pipeline_pkg.parser.adaptation import adapt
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
from pipeline_pkg.store.networks import BUNDLED
from tests.making import rated
from tests.parser.treebank import as_conllu, demo_trees

TREES = demo_trees("dev")


def size(tree, head):
    return 1 + sum(size(tree, word) for word in dependents(tree)[head])


@pytest.mark.parametrize("seed", range(5))
def test_generated_captions_are_new_whole_trees_in_the_sources_order(write, seed):
    made = captions(Phrasebook(TREES), 2000, Random(seed))
    assert made == captions(Phrasebook(TREES), 2000, Random(seed))
    assert len(list(read_conll(write("a", as_conllu(made))))) == len(made) > 100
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
        passage, gold = draw_caption_episode(
            Phrasebook(trees), [random_order(Random(0))], Random(seed)
        )
        assert passage.lengths.sum() == len(gold.tags) > 0


def test_ratings_are_read_as_ranks_and_an_unrated_word_borrows_from_its_ending():
    text, ratings = (
        [["the", "walking", "dog", "."], ["the", "talking", "dog"]],
        [[1, 4, 5, 0], [1, 0, 5]],
    )
    tables = count(text)
    rows = look_up(tables, text).rows
    found, rescaled = (
        rating_inputs(with_ratings(tables, text, [np.power(own, n) for own in ratings]), rows)
        for n in (1, 3)
    )
    assert (found == rescaled).all() and found[0, 0] < found[1, 0] < found[2, 0]
    assert list(found[:, 1]) == [1, 1, 1, 0, 1, 0, 1] and list(found[5, 2:4]) == list(found[1, :2])
    assert not rating_inputs(with_ratings(tables, text, [[0] * 4, [0] * 3]), rows).any()


def test_the_network_for_captions_tags_real_ones_better_and_is_stored(shared, tmp_path):
    gold = [own for _, own in read_conll(shared / "data/captions/multi30k_de/dev.conllu.gz")]
    text, tags = [[t.word for t in own] for own in gold], [t.tag for own in gold for t in own]
    accuracy = []
    for is_captions in (False, True):
        committee, folder = Committee.load(BUNDLED), tmp_path / str(is_captions)
        adapt(committee, count(text), text, [], None, "content", 1, 1, is_captions).save(folder)
        cues = Reader.load(folder).read([rated(line, ()) for line in text])
        accuracy.append(np.mean(np.take(TAGS, np.concatenate([own.tags for own in cues])) == tags))
    assert accuracy[1] > max(0.8, accuracy[0] + 0.1)


def test_a_verb_whose_ending_is_seldom_the_root_is_made_less_so():
    text = [["dogs", "sitting"], ["cats", "sits"]] * 20
    tables, summaries = count(text), np.zeros((80, SUMMARY_WIDTH))
    summaries[1::2, TAGS.index("VERB")] = summaries[0::4, IS_ROOT] = summaries[3::4, IS_ROOT] = 1
    tables = pool(tables, look_up(tables, text).rows, summaries)
    words = {"Walking": "VERB", "hits": "VERB", "ceiling": "NOUN", "went": "VERB"}
    cues = SimpleNamespace(tags=np.array(list(map(TAGS.index, words.values()))))
    participle, finite, noun, unseen = root_scores(tables, list(words), cues)
    assert participle < -2 < unseen < finite < noun == 0
