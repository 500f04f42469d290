import logging

import numpy as np
import pyarrow.parquet as pq
import pytest

from pipeline_pkg.artifacts.grounding import CONCRETENESS, RATINGS
from pipeline_pkg.artifacts.lexicon import VECTORS, read_vocabulary
from pipeline_pkg.artifacts.text import LANGUAGE, TOKENS
from pipeline_pkg.core.errors import InputError
from pipeline_pkg.stages.grounding import concreteness
from pipeline_pkg.stages.lexicon import vectors, vocabulary
from pipeline_pkg.stages.text import gold, tokenise


@pytest.fixture
def tokenised(tmp_path, write):
    def build(captions, trees=None):
        language, tokens = tmp_path / "language", tmp_path / "tokens"
        entries = [("dogs", "dog", False), ("the", "the", True)]
        LANGUAGE.write(language, (dict(zip(LANGUAGE.columns, e, strict=True)) for e in entries))
        source = write(
            "captions.tsv", "image_id\tcaption\n" + "".join(f"1\t{c}\n" for c in captions)
        )
        files = [tmp_path / "gold", tmp_path / "whole"] if trees else []
        if trees:
            gold.run(*files, trees=write("trees", "\n".join(trees)))
        tokenise.run(language, "en", tokens, [source], files)
        return tokens

    return build


def test_words_lemmas_and_stop_words(tokenised):
    first, second = TOKENS.rows(tokenised(["The black-and-white Dogs (two) aren't in.", "..."]))
    assert first["words"] == ["The", "black-and-white", "Dogs", "two", "are", "n't", "in"]
    assert first["lemmas"][:3] == ["the", "black-and-white", "dog"]
    assert first["stop"][:3] == [True, False, False]
    assert (second["sentence"], second["words"]) == (1, [])


def test_gold_leaves_are_the_tokens_and_a_few_misfits_get_one_warning(tokenised, caplog):
    captions = ["A t.v. set.", "A dog.", "A cat", "A hen..", "A cow"]
    trees = ["(X A t.v . set)", "(X A dog)", "(X A bat)", "(X A)", "(X A cow)"]
    rows = list(TOKENS.rows(tokenised(captions, trees)))
    assert [row["words"] for row in rows[:3]] == [
        ["A", "t.v", ".", "set"],
        ["A", "dog"],
        ["A", "bat"],
    ]
    (warning,) = [record.getMessage() for record in caplog.records if record.levelname == "WARNING"]
    assert warning.startswith("2 of the 5 sentences")


@pytest.mark.parametrize(
    ("captions", "trees", "message"),
    [
        (["A dog", "A cat"], ["(X A dog)"], "has 1 sentences, but .* has 2 captions"),
        (["A dog", "A cat"], ["(X A cat)", "(X A dog)"], "in the same order"),
        (["...", "?"], None, "only punctuation"),
        ([], None, "has no captions"),
        (["小狗在草地上跑。"], None, "without spaces .* segmenter .* --tokenized"),
    ],
)
def test_a_failed_stage_leaves_nothing_behind(tokenised, tmp_path, captions, trees, message):
    with pytest.raises(InputError, match=message):
        tokenised(captions, trees)
    assert not [path for path in tmp_path.iterdir() if "tokens" in path.name]


def test_concreteness_reports_its_coverage(tokenised, tmp_path, caplog):
    caplog.set_level(logging.INFO, "pipeline_pkg")
    RATINGS.write(tmp_path / "ratings", [{"word": "dog", "concreteness": 0.9}])
    concreteness.run(tokenised(["dogs wug dog dog"]), tmp_path / "ratings", tmp_path / "out")
    assert next(CONCRETENESS.rows(tmp_path / "out"))["concreteness"] == [0.9, 0, 0.9, 0.9]
    assert "75.0% of 4 words" in caplog.text


def test_the_vocabulary_folds_case_and_numbers(tokenised, tmp_path):
    vocabulary.run(tokenised(["Dog dog DOG 12 3.5 cat"]), 3, tmp_path / "out")
    known = read_vocabulary(tmp_path / "out")
    assert known.words == ["<unk>", "dog", "<num>"]
    assert known.encode(["cat", "Dog", "7"]) == [0, 1, 2]


@pytest.fixture
def vectors_of(tokenised, tmp_path):
    tokens = tokenised(["a dog runs", "a cat runs", "a __label__x sleeps"] * 20)
    vocabulary.run(tokens, 100, tmp_path / "vocabulary")

    def build(pretrained=None):
        vectors.run(tokens, tmp_path / "vocabulary", tmp_path / "vectors", 8, 2, 2, pretrained)
        words = read_vocabulary(tmp_path / "vocabulary").words
        return dict(zip(words, VECTORS.matrix(tmp_path / "vectors", "vector"), strict=True))

    return build


def test_trained_vectors_are_the_same_each_time(vectors_of):
    first, second = (np.stack(list(vectors_of().values())) for _ in range(2))
    assert (first == second).all()
    assert np.isfinite(first).all()
    assert len(np.unique(first, axis=0)) == len(first)


def test_users_vectors_fill_gaps_with_the_mean(vectors_of, write):
    found = vectors_of(write("own.vec", "4 2\ndog 1 0\nDog 9 9\nCat 0 1 \nother 5 5\n"))
    assert [found[word].tolist() for word in ("dog", "cat", "runs")] == [[1, 0], [0, 1], [0.5, 0.5]]
    with pytest.raises(InputError, match="line 2: expected a word and 2 numbers"):
        vectors_of(write("own.vec", "dog 1 0\ncat 1\n"))


def test_artifacts_of_another_kind_or_a_newer_format_are_refused(tmp_path):
    path = tmp_path / "ratings"
    RATINGS.write(path, [])
    with pytest.raises(InputError, match="not a groundgram 'tokens' file"):
        TOKENS.table(path)
    newer = {"groundgram.artifact": "ratings", "groundgram.version": "99"}
    pq.write_table(RATINGS.table(path).replace_schema_metadata(newer), path)
    with pytest.raises(InputError, match="newer format"):
        RATINGS.table(path)


def test_gold_with_multiword_tokens_fits_its_caption(tmp_path, write, caplog):
    rows = ["1 Va 0", "2-3 au _", "2 à 4", "3 le 4", "4 lit 1", "5 . 1"]
    text = "".join("{}\t{}\t_\tX\t_\t_\t{}\tdep\t_\t_\n".format(*row.split()) for row in rows)
    files, language = [tmp_path / "gold", tmp_path / "whole"], tmp_path / "language"
    LANGUAGE.write(language, [])
    gold.run(*files, dependencies=write("a.conllu", text))
    tokenise.run(language, "und", tmp_path / "tokens", [write("a.txt", "Va au lit.")], files)
    assert next(TOKENS.rows(tmp_path / "tokens"))["words"] == ["Va", "à", "le", "lit"]
    assert "differ" not in caplog.text


@pytest.mark.parametrize(
    ("text", "is_cut"), [("小狗在草地上跑。", True), ("小狗 在 草地 上 跑", False)]
)
def test_chinese_is_cut_into_characters_only_with_a_warning(tmp_path, write, caplog, text, is_cut):
    LANGUAGE.write(tmp_path / "language", [])
    tokenise.run(tmp_path / "language", "zh", tmp_path / "tokens", [write("a.txt", text)])
    words = next(TOKENS.rows(tmp_path / "tokens"))["words"]
    assert ("小狗" not in words) == ("single characters" in caplog.text) == is_cut
