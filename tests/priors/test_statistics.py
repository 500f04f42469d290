import numpy as np
import pytest

from pipeline_pkg.data.artifacts import CONCRETENESS, TOKENS
from pipeline_pkg.data.words import Vocabulary
from pipeline_pkg.priors.estimation import estimate
from pipeline_pkg.priors.statistics import Statistics
from pipeline_pkg.stages import statistics


def words_with(trait, run):
    words = Vocabulary.read(run / "artifacts/vocabulary.parquet").words
    degrees = getattr(Statistics.read(run / "artifacts/statistics.parquet").traits, trait)
    return {words[index] for index in np.flatnonzero(degrees > 0.5)}


def test_word_classes_of_the_demo_grammar_are_found(demo_run):
    assert words_with("auxiliary", demo_run) == {"is"}
    assert {"eating", "holding", "sitting"} <= words_with("participle", demo_run)
    assert {"eats", "holds", "sits"} <= words_with("finite", demo_run)
    assert not words_with("finite", demo_run) & {"eating", "in", "a", "dog", "garden"}
    assert {"in", "near", "with"} <= words_with("linker", demo_run)
    assert not words_with("linker", demo_run) & {"a", "the", "red", "dog"}


@pytest.mark.parametrize(("direction", "head_initial"), [("auto", False), ("initial", True)])
def test_a_reversed_corpus_is_head_final_unless_the_config_says_otherwise(
    demo_run, tmp_path, direction, head_initial
):
    built = demo_run / "artifacts"
    for artifact, column in [(TOKENS, "words"), (CONCRETENESS, "concreteness")]:
        rows = artifact.rows(built / artifact.name / "train.parquet")
        artifact.write(tmp_path / column, (row | {column: row[column][::-1]} for row in rows))
    lexicon = built / "vocabulary.parquet", built / "vectors.parquet"
    statistics.run(
        tmp_path / "words", tmp_path / "concreteness", *lexicon, tmp_path / "out", direction
    )
    found, forwards = (
        Statistics.read(tmp_path / "out"),
        Statistics.read(built / "statistics.parquet"),
    )
    assert (forwards.head_initial, found.head_initial) == (True, head_initial)
    assert np.allclose(found.traits, forwards.traits) != head_initial


def small_statistics(captions):
    words = sorted({word for caption in captions for word in caption.split()} | {"<unk>"})
    ids = np.array([words.index(word) for caption in captions for word in caption.split()])
    lengths = np.array([len(caption.split()) for caption in captions])
    vectors = np.eye(len(words), dtype=np.float32)
    return words, estimate(ids, lengths, np.zeros(len(ids)), vectors, head_initial=True)


def test_seen_pairs_have_higher_pmi_and_survive_storage(tmp_path):
    words, found = small_statistics(["a dog", "a cat", "the dog"] * 9)
    found.write(tmp_path / "statistics", words)
    stored = Statistics.read(tmp_path / "statistics")
    left, right = np.indices((len(words) + 1,) * 2)
    pmi = stored.pmi(left, right)
    a, dog = words.index("a"), words.index("dog")
    assert pmi[a, dog] > 0 > pmi[dog, a]
    assert pmi[dog, stored.edge] > 0 > pmi[a, stored.edge]
    assert np.array_equal(pmi, found.pmi(left, right))


def test_a_corpus_of_one_word_without_ratings_gives_finite_traits():
    assert np.isfinite(small_statistics(["dog"])[1].traits).all()
