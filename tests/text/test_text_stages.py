import logging
from itertools import pairwise

import numpy as np
import pyarrow.parquet as pq
import pytest

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc import Sentence
from pipeline_pkg.grammar.stages.words import count_words, embed_words
from pipeline_pkg.grounding.stages.concreteness import rate_words
from pipeline_pkg.store.grounding import CONCRETENESS, RATINGS
from pipeline_pkg.store.lexicon import VECTORS, read_vocabulary
from pipeline_pkg.store.sentences import SENTENCES, write_sentences
from pipeline_pkg.store.text import LANGUAGE, read_language
from pipeline_pkg.text.splits import copy_language, store_gold
from pipeline_pkg.text.tokens import tokenise


@pytest.fixture
def tokenised(tmp_path, write):
    def build(captions, trees=None):
        tokens, gold = tmp_path / "tokens", tmp_path / "gold" if trees else None
        source = write(
            "captions.tsv", "image_id\tcaption\n" + "".join(f"1\t{c}\n" for c in captions)
        )
        if trees:
            store_gold(gold, trees=write("trees", "\n".join(trees)))
        tokenise("en", tokens, [source], [{"has_captions": True}], gold=gold)
        return tokens

    return build


def test_words_lemmas_and_stop_words(tokenised, tmp_path):
    first, second = SENTENCES.rows(tokenised(["The black-and-white Dogs (two) aren't in.", "..."]))
    assert first["words"] == ["The", "black-and-white", "Dogs", "two", "are", "n't", "in"]
    copy_language("en", tmp_path / "language")
    language = read_language(tmp_path / "language")
    assert list(map(language.lemma, first["words"][:3])) == ["the", "black-and-white", "dog"]
    assert list(map(language.is_stop, first["words"][:3])) == [True, False, False]
    assert (second["sentence"], second["words"]) == (1, [])


def test_gold_leaves_are_the_tokens_and_a_few_misfits_get_one_warning(tokenised, caplog):
    captions = ["A t.v. set.", "A dog.", "A cat", "A hen..", "A cow"]
    trees = ["(X A t.v . set)", "(X A dog)", "(X A bat)", "(X A)", "(X A cow)"]
    rows = list(SENTENCES.rows(tokenised(captions, trees)))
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
    LANGUAGE.write(tmp_path / "language", [{"word": "dogs", "lemma": "dog", "stop": False}])
    files = (tmp_path / name for name in ("ratings", "out", "language"))
    rate_words(tokenised(["dogs wug dog dog"]), *files)
    assert next(CONCRETENESS.rows(tmp_path / "out"))["concreteness"] == [0.9, 0, 0.9, 0.9]
    assert "75.0% of 4 words" in caplog.text


def test_the_vocabulary_folds_case_and_numbers(tokenised, tmp_path):
    count_words(tokenised(["Dog dog DOG 12 3.5 cat"]), 3, tmp_path / "out")
    known = read_vocabulary(tmp_path / "out")
    assert known.words == ["<unk>", "dog", "<num>"]
    assert known.encode(["cat", "Dog", "7"]) == [0, 1, 2]


@pytest.fixture
def vectors_of(tokenised, tmp_path):
    tokens = tokenised(["a dog runs", "a cat runs", "a __label__x sleeps"] * 20)
    count_words(tokens, 100, tmp_path / "vocabulary")

    def build(pretrained=None):
        embed_words(tokens, tmp_path / "vocabulary", tmp_path / "vectors", 8, 2, 2, pretrained)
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
    with pytest.raises(InputError, match="not a groundgram 'sentences' file"):
        SENTENCES.table(path)
    newer = {"groundgram.artifact": "ratings", "groundgram.version": "99"}
    pq.write_table(RATINGS.table(path).replace_schema_metadata(newer), path)
    with pytest.raises(InputError, match="newer format"):
        RATINGS.table(path)


def test_gold_with_multiword_tokens_fits_its_caption(tmp_path, write, caplog):
    rows = ["1 Va 0", "2-3 au _", "2 à 4", "3 le 4", "4 lit 1", "5 . 1"]
    text = "".join("{}\t{}\t_\tX\t_\t_\t{}\tdep\t_\t_\n".format(*row.split()) for row in rows)
    store_gold(tmp_path / "gold", dependencies=write("a.conllu", text))
    tokenise("und", tmp_path / "tokens", [write("a.txt", "Va au lit.")], gold=tmp_path / "gold")
    assert next(SENTENCES.rows(tmp_path / "tokens"))["words"] == ["Va", "à", "le", "lit"]
    assert "differ" not in caplog.text


@pytest.mark.parametrize(
    ("text", "is_cut"), [("小狗在草地上跑。", True), ("小狗 在 草地 上 跑", False)]
)
def test_chinese_is_cut_into_characters_only_with_a_warning(tmp_path, write, caplog, text, is_cut):
    tokenise("zh", tmp_path / "tokens", [write("a.txt", text)])
    words = next(SENTENCES.rows(tmp_path / "tokens"))["words"]
    assert ("小狗" not in words) == ("single characters" in caplog.text) == is_cut


def test_rare_words_are_listed_in_no_order_of_the_text(tmp_path):
    words = [f"w{letter}{other}" for letter in "abcdefgh" for other in "abcde"]
    write_sentences(tmp_path / "tokens", [Sentence.of(words)])
    count_words(tmp_path / "tokens", 100, tmp_path / "words")
    listed = read_vocabulary(tmp_path / "words").words[1:]
    assert sorted(listed) == words and len(set(pairwise(words)) & set(pairwise(listed))) < 5
