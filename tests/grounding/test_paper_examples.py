"""The worked examples of Su et al. (2021), and their released alignments."""

import pytest

from pipeline_pkg.alignment.dice import count_dice
from pipeline_pkg.doc import Sentence
from pipeline_pkg.doc.frames import Frame
from pipeline_pkg.grounding.alignment import Link, link
from pipeline_pkg.grounding.grounder import Grounder
from pipeline_pkg.grounding.spans import rewarded_spans
from pipeline_pkg.io.grounding.ratings import read_ratings
from pipeline_pkg.store.text import read_language
from pipeline_pkg.text.splits import copy_language

TABLE_1 = {
    "fans": 0.942,
    "observe": 0.526,
    "a": 0.292,
    "basketball": 0.994,
    "game": 0.9,
    "in": 0.6,
    "progress": 0.424,
}


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    path = tmp_path_factory.mktemp("language") / "language.parquet"
    copy_language("en", path)
    return read_language(path)


def test_table_1(english, write):
    rows = "fan,4.71\nobserve,2.63\na,1.46\nbasketball,4.97\ngame,4.5\nin,3\nprogress,2.12\n"
    ratings = read_ratings(write("norms.csv", "Word,Conc.M\n" + rows))
    sentence = Grounder(english, ratings, {}).ground(Sentence.of(TABLE_1))
    assert sentence.concreteness == pytest.approx(list(TABLE_1.values()))


@pytest.mark.parametrize("suffix", ["txt", pytest.param("xlsx", marks=pytest.mark.slow)])
def test_table_1_from_the_published_norms(english, shared, suffix):
    ratings = read_ratings(
        shared / f"data/concreteness/Concreteness_ratings_Brysbaert_et_al_BRM.{suffix}"
    )
    sentence = Grounder(english, ratings, {}).ground(Sentence.of(TABLE_1))
    assert sentence.concreteness == pytest.approx(list(TABLE_1.values()))
    assert len(ratings) == 39_954
    assert {"null", "true", "false"} <= ratings.keys()


def test_the_form_is_rated_before_the_lemma_and_the_rest_get_zero(english):
    grounder = Grounder(english, {"glasses": 0.98, "glass": 0.96, "dog": 0.97}, {})
    assert grounder.ground(Sentence.of(["Glasses", "DOGS", "wug"])).concreteness == [0.98, 0.97, 0]


def test_figure_3(english):
    words = ["a", "kitchen", "with", "a", "stove", "oven", "and", "refrigerator"]
    labels = ["overflowing", "refrigerator", "kitchen", "water"]
    published = {
        ("kitchen", "kitchen"): 0.625,
        ("refrigerator", "refrigerator"): 0.363,
        ("stove", "overflowing"): 0.030,
        ("oven", "water"): 0.006,
    }
    rivals = {("stove", "kitchen"): 0.4, ("oven", "overflowing"): 0.02, ("a", "water"): 0.9}
    lemmas = [None if english.is_stop(word) else word for word in words]
    links = link(lemmas, labels, rivals | published)
    assert [((words[w], label), dice) for w, label, _, dice in links] == list(published.items())


def test_the_cheesecake_example_couples_the_predicate_with_each_argument(english):
    words = ["a", "girl", "is", "eating", "a", "slice", "of", "cheesecake"]
    dice = {("eat", "eat"): 0.6, ("girl", "woman"): 0.3, ("cheesecake", "cake"): 0.2}
    frame = Frame("eat", [("agent", "woman"), ("item", "cake")])
    spans = Grounder(english, {}, dice).ground(Sentence.of(words), frame).rewarded
    assert [(" ".join(words[s.start : s.end]), words[s.head]) for s in spans if s.predicate] == [
        ("girl is eating", "eating"),
        ("eating a slice of cheesecake", "eating"),
    ]


def test_without_a_linked_predicate_only_arguments_are_coupled():
    spans = rewarded_spans([Link(4, "cake", False, 0.2), Link(1, "woman", False, 0.3)])
    assert spans == [(1, 5, 1, False), (1, 5, 4, False)]


def test_labels_are_the_verb_and_then_each_noun_once():
    frame = Frame("riding", [("agent", "man"), ("tool", ""), ("item", "horse"), ("place", "man")])
    assert frame.labels() == ["riding", "man", "horse"]


def test_a_repeated_lemma_is_linked_once_at_its_first_place():
    dice = {("sit", "sitting"): 0.5, ("sit", "chair"): 0.4, ("cat", "chair"): 0.1}
    links = link(["cat", "sit", "sit"], ["sitting", "chair"], dice)
    assert [(made.word, made.label) for made in links] == [(1, "sitting"), (0, "chair")]


def test_dice_counts_a_caption_once():
    dice = count_dice([(["dog", None, "dog"], ["run"]), (["dog"], ["sit"]), (["cat"], ["sit"])])
    assert dice == pytest.approx(
        {("dog", "run"): 2 / 3, ("dog", "sit"): 0.5, ("cat", "sit"): 2 / 3}
    )


def test_linking_gives_the_authors_pairs(shared):
    folder = shared / "data/mscoco/reference"
    inputs = (folder / "dev_align_in.txt").read_text().lower().splitlines()
    outputs = [
        [item.rsplit(":", 2) for item in line.split()]
        for line in (folder / "dev_align_out.txt").read_text().splitlines()
    ]
    dice = {(word, label): float(score) for pairs in outputs for word, label, score in pairs}
    same = 0
    for line, pairs in zip(inputs, outputs, strict=True):
        lemmas, labels = (side.split() for side in line.partition("|||")[::2])
        links = link([None if lemma == "_" else lemma for lemma in lemmas], labels, dice)
        same += {(lemmas[made.word], made.label) for made in links} == {(w, y) for w, y, _ in pairs}
    assert same / len(inputs) >= 0.98
