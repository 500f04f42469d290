from pipeline_pkg.doc import Constituent, Sentence, Token
from pipeline_pkg.store import sentences as store


def test_a_column_that_only_some_sentences_have_stays_with_them(tmp_path, monkeypatch):
    bare = Sentence.of(["a", "b"], multiwords=[], empty_nodes=[], constituents=[])
    kinds = [
        bare,
        bare.with_columns(lemma=[None, "x"], head=[1, -1], head_probability=[0.5, None]),
        bare.with_tokens([]),
        bare._replace(multiwords=[Token("ab", id="1-2")], comments=["# a"], image_id="7"),
        bare.with_tokens([Token("c", upos="X")])._replace(
            constituents=[Constituent(0, 1, "NP", 1.0), Constituent(0, 1)], filled=["upos"]
        ),
    ]
    given = [kinds[n * n % 7 % 5]._replace(number=n) for n in range(20)] + kinds
    monkeypatch.setattr(store, "_CONVERTED_ROWS", 3)
    store.write_sentences(tmp_path / "a", given, 7)
    assert list(store.read_sentences(tmp_path / "a")) == given
    assert list(store.comments_in(tmp_path / "a")) == [c for s in given for c in s.comments]
    assert store.lengths_in(tmp_path / "a").tolist() == [len(s.tokens) for s in given]
