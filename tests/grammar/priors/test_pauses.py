"""The model of pauses, and the direction that a text's edges tell."""

from itertools import pairwise, product

import numpy as np
import pytest

from pipeline_pkg.doc import Sentence
from pipeline_pkg.grammar.priors.estimation import is_head_initial
from pipeline_pkg.grammar.priors.pauses import (
    PAUSE,
    SHAPES,
    Pauses,
    mean_pausing,
    read_pauses,
    stretches_of,
)
from pipeline_pkg.grammar.stages.pauses import learn_pauses
from pipeline_pkg.store.sentences import write_sentences
from tests.gpu.demo import captions


def learnt(folder, sentences, reads_punctuation=True):
    write_sentences(folder / "tokens", (Sentence.of(s.forms) for s in sentences))
    learn_pauses(folder / "tokens", folder / "pauses", "auto", reads_punctuation)
    return read_pauses(folder / "pauses")


@pytest.mark.parametrize("mark", [",", "\u3001", "\u060c", "\u0964", "\u1363", "\u2014", "-LRB-"])
def test_a_mark_of_any_script_is_a_pause_but_a_hyphen_is_none(mark):
    text = [Sentence.of(["\u201c", "a", "-", "b", mark, mark, "c", "."])]
    assert list(stretches_of(text, True)) == [["a", "b"], ["c"]]
    assert list(stretches_of(text, False)) == [["a", "b", "c"]]


def test_a_round_of_em_counts_as_all_the_paths_do():
    random = np.random.default_rng(0)
    model = Pauses([PAUSE, "a", *SHAPES], random.random((4, 3)), random.random((3, 3)), True, True)
    ids = model.ids([Sentence.of("a b , A Zed".split())])
    assert ids.tolist() == [0, 1, 2, 0, 1, 3, 0]
    emitted, pairs, total = np.zeros((4, 3)), np.zeros((3, 3)), 0
    for path in product(range(3), repeat=len(ids)):
        moves = tuple(zip(*pairwise(path), strict=True))
        weight = model._emission[ids, path].prod() * model.transition[moves].prod()
        np.add.at(emitted, (ids[:-1], path[:-1]), weight)
        np.add.at(pairs, moves, weight)
        total += weight
    for found, expected in zip(model.counted(ids), (emitted, pairs), strict=True):
        assert found == pytest.approx(expected / total, abs=1e-5)


def test_an_article_opens_a_phrase_and_a_noun_closes_one_in_any_batch(tmp_path):
    model = learnt(tmp_path, captions()[0][:500])
    batch = [Sentence.of(text.split()) for text in ["the girl holds a drum", "x , y z , a b"]]
    text = mean_pausing(model, batch[:1])
    assert text.closes[0, [0, 2, 3]].max() < -2 < text.closes[0, 4]
    assert text.opens[0, [1, 2, 4]].max() < text.opens[0, [0, 3]].min()
    assert text.cohesion[0, 1] > 0
    assert mean_pausing(model, batch[::-1]).cohesion[1] == pytest.approx(text.cohesion[0], abs=1e-5)


def test_without_punctuation_the_marks_change_nothing(tmp_path):
    plain = captions()[0][:100]
    marked = [Sentence.of([*s.words[:2], ",", *s.words[2:], "."]) for s in plain]
    first, second = (learnt(tmp_path, text, False) for text in (plain, marked))
    assert all(np.array_equal(a.emitted, b.emitted) for a, b in zip(first, second, strict=True))
    assert np.array_equal(*(mean_pausing(first, text[:1]).opens for text in (plain, marked)))


@pytest.mark.parametrize("lines", [["a"], ["a b"], ["a a a"] * 9, ["...", "<x> <X>y", "b"] * 4])
def test_a_tiny_text_gives_a_model(tmp_path, lines):
    model = learnt(tmp_path, [Sentence.of(line.split()) for line in lines])
    text = mean_pausing(model, [Sentence.of("a Unseen , b".split())])
    assert np.isfinite([text.opens, text.closes, text.function, text.cohesion[:, 1:]]).all()


def test_endings_tell_the_direction_where_the_function_words_are_suffixes():
    stems = ["".join(letters) for letters in product("ptkmn", "aeiou", "lr")]
    sentences = [[stems[at % 20], f"{stem}di"] for at, stem in enumerate(stems)]
    assert not is_head_initial(sentences)
    assert is_head_initial(words[::-1] for words in sentences)
