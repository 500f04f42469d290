import numpy as np
import pytest

from pipeline_pkg.grammar.priors.estimation import estimate
from pipeline_pkg.grammar.priors.statistics import Statistics
from pipeline_pkg.grammar.stages.classes import estimate_traits
from pipeline_pkg.store.grounding import CONCRETENESS
from pipeline_pkg.store.lexicon import read_vocabulary
from pipeline_pkg.store.sentences import SENTENCES


def words_with(trait, run):
    words = read_vocabulary(run / "artifacts/vocabulary.parquet").words
    degrees = getattr(Statistics.read(run / "artifacts/statistics/rated.parquet").traits, trait)
    return {words[index] for index in np.flatnonzero(degrees > 0.5)}


def test_word_classes_of_the_demo_grammar_are_found(demo_run):
    assert words_with("auxiliary", demo_run) == {"is"}
    assert {"eating", "holding", "sitting"} <= words_with("participle", demo_run)
    assert {"eats", "holds", "sits"} <= words_with("finite", demo_run)
    assert not words_with("finite", demo_run) & {"eating", "in", "a", "dog", "garden"}
    assert {"in", "near", "with"} <= words_with("linker", demo_run)
    assert not words_with("linker", demo_run) & {"a", "the", "red", "dog"}


@pytest.mark.parametrize(
    ("code", "has_stop_words", "warns"),
    [("en", True, False), ("de", True, True), ("en", False, True)],
)
def test_transfer_is_recommended_unless_the_captions_are_english(
    demo_run, tmp_path, caplog, code, has_stop_words, warns
):
    built = demo_run / "artifacts"
    tokens, *others = (built / f"{n}.parquet" for n in ("tokens/train", "vocabulary", "vectors"))
    language = built / "language.parquet" if has_stop_words else None
    estimate_traits([tokens], *others, tmp_path / "out", "auto", language, code)
    assert ("--experiments transfer" in caplog.text) == warns


@pytest.mark.parametrize(("direction", "head_initial"), [("auto", False), ("initial", True)])
def test_a_reversed_corpus_is_head_final_unless_the_config_says_otherwise(
    demo_run, tmp_path, direction, head_initial
):
    built = demo_run / "artifacts"
    for artifact, column in [(SENTENCES, "words"), (CONCRETENESS, "concreteness")]:
        rows = artifact.rows(built / column.replace("words", "tokens") / "train.parquet")
        artifact.write(tmp_path / column, (row | {column: row[column][::-1]} for row in rows))
    lexicon = built / "vocabulary.parquet", built / "vectors.parquet"
    estimate_traits(
        [tmp_path / "words", tmp_path / "concreteness"], *lexicon, tmp_path / "out", direction
    )
    found = Statistics.read(tmp_path / "out")
    forwards = Statistics.read(built / "statistics/rated.parquet")
    assert (forwards.head_initial, found.head_initial) == (True, head_initial)
    assert np.allclose(found.traits, forwards.traits) != head_initial


def test_an_unrated_word_borrows_from_its_neighbours():
    vectors = np.repeat(np.eye(2, dtype=np.float32), 12, axis=0)
    ratings = np.array([0.9] * 11 + [0] + [0.3] * 11 + [0])
    found = estimate(np.arange(24), np.array([12, 12]), ratings, vectors, head_initial=True)
    assert found.traits.concreteness[[11, 23]] == pytest.approx([0.9, 0.3])


def test_a_corpus_of_one_word_without_ratings_gives_finite_traits():
    vectors = np.eye(2, dtype=np.float32)
    found = estimate(np.array([1]), np.array([1]), np.zeros(1), vectors, head_initial=True)
    assert np.isfinite(found.traits).all()
