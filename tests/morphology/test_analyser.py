import pytest

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.doc import Token
from pipeline_pkg.doc.dictionary import Entry
from pipeline_pkg.morphology.analyser import Analyser
from pipeline_pkg.morphology.glossing import Glosser
from pipeline_pkg.morphology.learning import learn
from pipeline_pkg.morphology.leipzig import features_in
from pipeline_pkg.morphology.storage import read_analyser, write_analyser
from pipeline_pkg.store.morphology import MORPHOLOGY
from tests.morphology.language import as_parsed, clause, clauses, noun, verb

NEW = clause(noun("zuvo", True, False), noun("bexi", False, True), verb("fudo", True))


def learnt(examples, dictionary=None, glossed=()):
    words = [form for sentence in [*clauses(), NEW] for form in sentence.forms]
    return learn(examples, Glosser.fitted(glossed), dictionary or {}, words)


def unglossed(sentence):
    return sentence.with_columns(misc=[None] * len(sentence.tokens))


def test_examples_give_new_words_every_column():
    found = learnt(list(map(unglossed, clauses()))).annotate(as_parsed(NEW))
    assert found.tokens == unglossed(NEW).tokens
    assert found.filled == ["feats", "lemma", "xpos"]


def test_what_is_given_stands():
    given = as_parsed(NEW).with_columns(lemma=["mine", "_", None], feats=["Case=Erg", None, None])
    person = [Token("zuvoni", deprel="nsubj"), Token("bexita"), Token("efudo")]
    found = learnt(clauses()).annotate(given, person, has_features=True)
    assert found.column("lemma") == ["mine", "_", "fudo"]
    assert found.column("feats") == ["Case=Erg", None, None] and found.relations[0] == "nsubj"


def test_without_examples_glosses_give_features_and_stems_and_nothing_else_gives_any():
    found = Analyser().annotate(as_parsed(NEW, keeps_glosses=True))
    assert found.column("lemma") == ["zuvo", "bexi", "fudo"]
    assert found.column("feats") == ["Number=Plur", "Case=Acc", "Tense=Past"]
    assert learnt(list(map(as_parsed, clauses()))).annotate(as_parsed(NEW)) == as_parsed(NEW)


@pytest.mark.parametrize(
    ("gloss", "tag", "expected"),
    [
        ("dog-pl-ERG", "NOUN", "Case=Erg Number=Plur"),
        ("1SG.POSS-house-PL", "NOUN", "Number=Plur Number[psor]=Sing Person[psor]=1"),
        ("1SG.POSS", "PRON", "Number=Sing Person=1 Poss=Yes"),
        ("3PL.OBJ-see-1SG.A", "VERB", "Number=Sing Number[obj]=Plur Person=1 Person[obj]=3"),
        ("1SG-3SG-see", "VERB", "Number=Sing"),
        ("3-tree", "NOUN", ""),
        ("all", "DET", ""),
    ],
)
def test_leipzig_labels(gloss, tag, expected):
    assert sorted(features_in(gloss, tag)) == expected.split()


def test_examples_overrule_a_leipzig_label_but_not_one_that_they_lack():
    def paucal(sentence):
        return sentence.with_columns(
            feats=[f and f.replace("Plur", "Pauc") for f in sentence.column("feats")]
        )

    given = as_parsed(NEW, keeps_glosses=True)
    assert "Number=Pauc" in learnt(list(map(paucal, clauses()))).annotate(given).tokens[0].feats
    dual = given.with_columns(misc=["Gloss=thing-DU", None, None])
    assert "Number=Dual" in learnt(clauses()).annotate(dual).tokens[0].feats


def test_a_dictionary_gives_only_lemmas_that_it_lists():
    dictionary = {"pulani": Entry(lemma="pula"), "zuvo": Entry(lemma="zuvo")}
    assert learnt([], dictionary).annotate(as_parsed(NEW)).column("lemma") == ["zuvo", None, None]


def test_one_mended_cell_reaches_the_same_word_and_no_other():
    edit = clause(Token("zuvoni", "zuv", feats="Number=Coll"), Token("other"))
    found = learnt([edit]).annotate(as_parsed(NEW))
    assert found.column("lemma") == ["zuv", None, None]
    assert found.column("feats") == ["Number=Coll", None, None]


def test_a_stored_analyser_does_the_same_and_a_damaged_one_is_named(tmp_path):
    analyser = learnt([*clauses(), clause(Token("efudo", xpos="odd"))], glossed=clauses())
    write_analyser(path := tmp_path / "morphology.parquet", analyser)
    for sentence in map(as_parsed, [NEW, *clauses()]):
        assert read_analyser(path).annotate(sentence) == analyser.annotate(sentence) != sentence
    MORPHOLOGY.write(path, [{"table": "lemmas", "texts": []}])
    with pytest.raises(InputError, match="damaged"):
        read_analyser(path)
